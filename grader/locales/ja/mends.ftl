### Why each kind of edit helps. One of these replaces the hint of a finding that such an edit mends.

## Work that has no effect

mend-keep-the-result = この処理は結果を返すだけで、元の変数は変わりません。= を使って、結果を変数に入れましょう。
mend-keep-the-object = この処理はデータを直接書き換え、None を返します。直接書き換えるか、= で受け取るかの、どちらか一方にしましょう。
mend-call-the-function = def は、関数を作るだけで実行はしません。名前にかっこを付けて呼び出しましょう。
mend-add-the-brackets = かっこがないと、呼び出したことになりません。名前のあとに ( ) を付けましょう。
mend-return-the-result = 関数の結果は return で返します。繰り返しの外側の、関数の最後に書きましょう。
mend-show-the-drawing = 図は作られていますが、表示されていません。print や display に渡しましょう。
mend-fit-again = データを入れ替えても、モデルは学習し直されません。新しいデータでもう一度学習しましょう。
mend-compute-again = データを入れ替えても、前に計算した変数は古い値のままです。新しいデータで計算し直しましょう。

## Variables

mend-use-the-new-variable = 新しい変数を作ってありますが、ここでは前の変数を使っています。新しいほうに替えましょう。
mend-use-another-variable = 必要なものとは別の変数や関数を使っています。それぞれの名前の中身を確かめましょう。
mend-use-the-idle-variable = このために作った変数が、どこでも使われていません。ここで渡しましょう。
mend-retype-the-name = この変数の名前が、あとのコードで使っている名前と少し違います。そのため、あとのコードは古い値のままです。
mend-give-it-the-old-name = この変数は、どこでも使われていません。あとのコードは別の名前を使っていて、そこには古い値が残っています。
mend-exchange-the-arguments = 最初の 2 つの引数が、逆の順になっています。
mend-exchange-all-arguments = 1 つ目の引数に正解を、2 つ目の引数に予測を渡しましょう。
mend-exchange-the-results = 2 つの値を、逆の順で取り出しています。表示してみると、どちらが何の値かわかります。
mend-return-them-in-order = 関数が値を返す順番と、受け取る順番が合っていません。
mend-compare-with-the-labels = 評価指標は、同じデータの正解と予測を比べて求めます。正解と予測を 1 つずつ渡しましょう。
mend-exchange-the-labels = 2 つの名前と中身が、入れ替わっています。

## Columns

mend-leave-out-the-column = この列は、説明変数に入れてはいけません。列を選ぶところで外しましょう。
mend-take-in-the-column = 説明変数の列を選ぶところで、この列が抜けています。ここで加えましょう。
mend-pick-the-required-columns = 課題で指定された列だけを選びましょう。列の番号は 0 から数え、範囲の終わりの番号は含まれません。
mend-name-the-columns-in-order = 列の名前が、データの列の順番と合っていません。そのため、名前と中身がずれています。
mend-predict-the-target = 予測したい列を目的変数にしましょう。その列は、説明変数には入れません。
mend-order-the-columns-alike = 学習したときと同じ列を、同じ順番で渡しましょう。
mend-code-the-levels-alike = 2 つの値の対応が、逆になっています。
mend-spell-the-levels = 値は表のとおりのつづりで書き、それぞれに別の数を付けましょう。map は、つづりが違う値を NaN にします。
mend-retype-the-value = 値に打ち間違いがあります。課題の表と見比べましょう。

## Rows

mend-leave-out-a-step = この処理で、行が減ったり、並びや値が変わったりしています。あとのコードは、その変わったデータを使います。
mend-leave-out-the-repeat = 同じコードを、上ですでに実行しています。変換したあとの値を、もう一度変換してしまいます。
mend-reorder-the-split = train_test_split は、学習用の説明変数、テスト用の説明変数、学習用の目的変数、テスト用の目的変数の順に返します。
mend-split-both-alike = 2 回の呼び出しで、別々の行が選ばれています。random_state を同じにすると、同じ行が選ばれます。
mend-shuffle-both-alike = シャッフルするたびに、別の順番になります。どちらの前にも同じシードを指定すると、行の対応が保たれます。
mend-resize-the-split = test_size は、テスト用に取っておく分です。整数なら件数、小数なら割合を表します。先に混ぜるかどうかは shuffle で決まります。
mend-move-the-cut = テストデータは、学習データが終わったところから始めましょう。
mend-use-the-other-part = 学習には、学習データだけを使います。成績は、テストデータだけで測ります。
mend-fit-after-the-split = データを分けても、学習済みのモデルは変わりません。分けたあとで、学習データだけでもう一度学習しましょう。
mend-prepare-alike = スケーラーの fit は、学習データで 1 回だけ行います。ほかのデータには、その transform を使いましょう。

## Settings

mend-set-as-required = この設定を、課題で指定された値にしましょう。
mend-lift-the-limit = この設定のために、モデルが学習できていません。設定を外すか、ゆるめましょう。
mend-make-it-a-classifier = Regressor は数値を予測します。クラスを予測するときは Classifier を使いましょう。
mend-take-the-assignments-numbers = 課題で指定された数に直しましょう。講義の例の値が残っているのかもしれません。

## Pictures

mend-name-the-classes = このモデルのクラスの名前を、値の小さいクラスから順に並べましょう。
mend-name-the-features = fit に渡した表の列の名前を、同じ順番で渡しましょう。
mend-name-the-importances = 重要度は、fit に渡した表の列の順に並んでいます。名前も、その表から取りましょう。
mend-draw-the-fitted-model = 課題のデータで学習した木が入っている変数を渡しましょう。
mend-colour-by-cluster = 点は、モデルが見つけたクラスタで色分けしましょう。
mend-draw-in-the-same-unit = 中心はスケーリング後の値で、点は元の値です。中心を inverse_transform で元の単位に戻しましょう。
mend-span-the-data = x の範囲を、新しいデータの最小値から最大値までにしましょう。

## Formulas

mend-read-the-matrix-in-order = confusion_matrix は、TN、FP、FN、TP の順に並んでいます。T と F は予測が当たったか外れたかを、P と N は予測が 1 か 0 かを表します。
mend-exchange-the-errors = FP は、1 と予測して実際は 0 だった数です。FN はその逆で、0 と予測して実際は 1 だった数です。
mend-exchange-the-formulas = 適合率は、1 と予測した数（TP + FP）で割ります。再現率は、実際に 1 である数（TP + FN）で割ります。
mend-follow-the-definition = 式が定義と違っています。TP と TN は、1 や 0 と予測して当たった数です。FP と FN は、1 や 0 と予測して外れた数です。
mend-divide-by-the-rows = 予測したデータの件数で割りましょう。len( ) を使うと、件数を間違えません。
mend-give-it-in-per-cent = 割合に % を付けて表示するときは、100 倍しましょう。
mend-call-the-named-metric = 関数やその設定が、表示している指標の名前と合っていません。
mend-take-the-root = この値は、求めたい値を 2 乗したものです。平方根を取りましょう。
mend-leave-out-the-root = ここで必要なのは、平方根を取る前の値です。平方根の計算を外しましょう。
mend-flatten-one-side = 片方だけが縦長の 2 次元配列なので、すべての組み合わせを比べています。1 次元にそろえましょう。
mend-rank-by-probability = ここで必要なのは、クラス 1 である確率です。predict_proba の結果の [:, 1] で取り出せます。
mend-predict-the-classes = predict_proba が返すのは確率です。ここで必要なのはクラスなので、predict を使いましょう。
mend-leave-out-the-index = to_csv は、index=False を付けないと、行の番号も書き出します。
mend-count-the-right-answers = 予測と正解が等しい（==）ものを数えましょう。割り算には / を使います。

## Algorithms

mend-turn-the-update = 更新の符号が逆です。損失が小さくなる向きに進めましょう。
mend-turn-the-objective = minimize は最小値を探します。最大にしたい値は、マイナスを付けて渡しましょう。
mend-pick-the-other-end = 最大と最小を取り違えています。
mend-call-the-alike-function = 必要なものとは別の値を返す関数です。max は値を、argmax はその位置を返します。std は var の平方根です。
mend-sum-in-place-of-the-mean = 和の代わりに平均を使うと、課題の学習率では 1 回の更新が小さくなりすぎます。
mend-turn-a-sign = 境界の式を解き直しましょう。符号と、分子・分母を確かめます。
mend-add-in-place-of-subtracting = 足し算と引き算を取り違えています。式を手で計算し直してみましょう。
mend-move-the-range = range は、指定しなければ 0 から始まります。終わりの数は含まれません。
mend-add-to-the-count = 変数に足していくには += と書きます。= や =+ では、毎回上書きされます。
mend-start-the-count-once = 数える変数は、繰り返しの前に 1 回だけ 0 にしましょう。
mend-raise-to-the-power = 累乗は ** と書きます。* は掛け算で、^ は Python では累乗になりません。
mend-bracket-the-sum = 割り算は、足し算や引き算より先に計算されます。先に計算したい部分をかっこで囲みましょう。
mend-square-each-term = 先にそれぞれの差を 2 乗してから、合計しましょう。
mend-subtract-the-targets = 誤差は、予測と実際の y との差です。x との差ではありません。
mend-cover-every-row = 繰り返しが 1 回足りません。位置は 0 から数え、range は終わりの数を含みません。
mend-turn-the-axis = データ 1 件が 1 行になるようにします。.shape を表示して確かめましょう。axis=0 なら、列ごとの結果になります。
mend-take-the-nearest = 並べ替えると、距離の小さいものが先頭に来ます。先頭から取り出しましょう。
mend-divide-alike = np.cov は n − 1 で割り、np.var は n で割ります。割る数をそろえましょう。
mend-compare-each-value = or のあとに値だけを書くと、条件がいつも成り立ってしまいます。or の両側に == の式を書きましょう。

## Errors

mend-add-the-import = この名前は、使う前に import する必要があります。
mend-correct-the-spelling = この名前は見つかりません。つづりと、大文字・小文字を確かめましょう。
mend-rename-the-variable = 変数に関数と同じ名前を付けたため、その関数を呼び出せなくなっています。名前を変えて、セッションを再起動しましょう。
mend-retype-in-half-width = コードの中に、全角のスペースか記号があります。半角で入力し直しましょう。
mend-correct-the-syntax = Python がこのコードを読めません。かっこ、記号、字下げのどれかが、足りないか余っています。
mend-correct-the-call = かっこと引数を確かめましょう。複数の列は [[ ]] で選びます。列を drop するには axis=1 が必要です。
mend-correct-the-setting = この値は、設定として使えません。つづりを確かめ、数は引用符なしで書きましょう。
mend-give-it-rows = scikit-learn には、1 件を 1 行とする 2 次元のデータを渡します。1 列だけ、1 件だけのときも同じです。
mend-make-it-an-array = Python のリストのままでは計算できません。np.array で配列にしましょう。
mend-take-its-values = 「[行, 列]」の形で取り出せるのは、NumPy の配列です。DataFrame は .values で配列にできます。
mend-code-the-words = モデルに渡せるのは数値だけです。文字の列は、pd.get_dummies で数値にしましょう。
mend-make-the-column-there-too = この列を、片方の表にしか作っていません。もう一方の表にも作りましょう。
mend-prepare-it-like-the-others = 「{ $columns }」の列に、欠損値や文字が残っています。ほかの列と同じ前処理を、テストデータも含めて行いましょう。
