### One message per finding code. `code--variant` is a more exact wording, and `.label` names the code in the overview.

name-accuracy = 正解率
name-precision = 適合率
name-recall = 再現率
name-f1 = F値
name-confusion_matrix = 混同行列
name-r2 = 決定係数
name-mse = 平均二乗誤差
name-rmse = 二乗平均平方根誤差
name-mae = 平均絶対誤差
name-sse = 二乗誤差の合計
name-absolute = 絶対誤差の合計
name-correlation = 相関係数
name-inertia = クラスタ内誤差平方和
name-distance = 中心までの距離（二乗していないもの）
name-silhouette = シルエット係数
name-slope = 傾き
name-intercept = 切片
name-centre = 中心・平均
name-weight = 重み
name-deviation = 標準偏差
name-variance = 分散
name-score = スコア
noun-tree = 決定木
noun-model = モデル
with-model = { $title }：{ $message }
name-auc = AUC
with-followers = { $message }（この影響で、セル { $cells } も止まりました。）
prepared-above = { $message }（データを使っているのはここですが、準備しているのはこれより上です。）
with-rerun = { $message }（数値は採点時に実行した結果です。手元の値とは、乱数の出方で違います。）
in-cell = セル { $number }：{ $message }
this-cell = このセル
    .elsewhere = セル { $number } { $rest }

## The tree

no-tree = 課題のデータで学習した決定木が見つかりませんでした。
    .label = 課題の決定木がない
    .hint = 課題のデータを説明変数と目的変数に分けて、DecisionTreeClassifier の fit に渡しましょう。
no-tree--lecture = 講義の例の決定木はありますが、課題のデータで学習した決定木が見つかりませんでした。
    .hint = 講義の例はそのままで構いません。その下に課題の表を入力し、同じ手順で決定木を作りましょう。
no-tree--stale = ここでは、課題のデータではなく講義の例のデータで学習しています。
    .hint = 渡している変数が、講義の例のセルで作ったままになっています。このコードの直前で、課題のデータから作り直しましょう。
no-tree--columns = ここで選んでいるのは、講義の例と同じ列です。課題で使うのは「{ $wanted }」です。
    .hint = 課題で指定された列だけを選びましょう。
no-tree--unprepared = 課題のデータを準備する途中で、このセルが止まりました。そのため、セル { $fit } は講義の例のデータのまま学習しています。
    .hint = このセルのエラーを直してから、すべてのセルを上から実行し直しましょう。
no-tree--not-refitted = ここで使っているのは、セル { $fit } で作った木のままです。この木は、課題のデータでは学習していません。
    .hint = 変数の中身を替えただけでは、木は学習し直されません。このコードの前で、課題のデータを渡してもう一度 fit を呼びましょう。講義の例のセルは直さなくて構いません。
no-tree--uncalled = 関数 { $function } の中で決定木を学習していますが、この関数が一度も呼び出されていません。
    .hint = def は、関数を作るだけで実行はしません。下に `{ $function }()` のようにかっこを付けて書き、呼び出しましょう。
no-tree--left-over = 課題のデータで学習した決定木がありません。{ $names } は、セル { $made } で前のデータから作ったままです。
    .hint = 元のデータを入れ替えても、そこから作った変数は変わりません。このコードのあとで、もう一度作りましょう。
no-tree--unfinished = 課題のデータは入力されていますが、そのデータで学習した決定木がありません。
    .hint = このセルに続けて、表を説明変数と目的変数に分け、fit に渡しましょう。
no-tree--blocked = このセルが途中で止まったため、課題の決定木が作られませんでした。
    .hint = まず、止まった原因を直しましょう。そのあと、すべてのセルを上から実行し直してください。
no-tree--not-run = 採点環境では、このセルを実行できません。保存されたノートブックにも、決定木を学習できた記録がありません。
    .hint = すべてのセルを上から実行し、エラーがあれば直してから、出力を残して保存しましょう。
no-tree--other-data = 決定木はありますが、学習に使ったデータ（{ $rows } 行）が課題のデータと一致しません。
    .hint = fit に渡している表を表示して、課題のデータと見比べてみましょう。
tree-unchecked = 採点環境ではこのセルを実行できず、決定木を確認できませんでした。
    .label = 決定木を確認できなかった
    .hint = 決定木の学習までは pandas と scikit-learn だけで書き、データはセルに書くか一緒に提出しましょう。ほかの処理はそのあとのセルに移し、すべて実行してから保存すると確認できます。
tree-unchecked--limit = このセルが採点の制限（時間やメモリなど）を超えたため、決定木を確認できませんでした。
    .hint = 大きな探索や時間のかかる処理より前に、木を 1 本学習して描くセルを置くと確認できます。
tree-unchecked--unrecorded = 採点プログラムがこの木を記録できず、確認できませんでした。ノートブックの誤りではありません。
    .hint = DecisionTreeClassifier に pandas の表をそのまま渡して学習すると確認できます。
tree-unchecked--click = ボタンを押したときだけ学習する作りのため、決定木を確認できませんでした。
    .hint = ボタンを使わずに学習して図を描くセルを追加しましょう。
tree-unchecked--unrecognised = この木の学習データが課題のデータかどうか、自動では判断できませんでした。
    .hint = インデックスと列名を残した DataFrame のまま fit に渡すと確認できます。
tree-unverified = この決定木の分岐を自動では確認しきれませんでした。
    .label = 分岐を確認しきれなかった
    .hint = DecisionTreeClassifier を fit したままの状態で使うと確認できます。
too-much-to-check = 学習や評価の回数がとても多く、時間内にすべてを確認できませんでした。
    .label = 量が多く確認しきれなかった
    .hint = いちばん大きな実験を小さくするか、別のノートブックに分けましょう。
undrawn-tree-graded = 図に描いた木には誤りがあるため、代わりにセル { $graded } の木を採点しました。
    .label = 図にない木を採点した
    .hint = 解答にしたい木を図に描きましょう。
saved-tree = 保存された出力には、決定木があります。しかし、コードを実行し直すと、同じ木が出てきません。
    .label = 保存された木を再現できない
    .hint = 実行したあとでセルを消したり書き換えたりしていませんか。セッションを再起動し、すべてのセルを実行して確かめましょう。
wrong-estimator = 決定木ではなく { $estimator } で学習しています。
    .label = 指定と違う種類のモデル
    .hint = この課題では DecisionTreeClassifier を使います。
wrong-target = 「{ $target }」ではなく「{ $column }」を予測する{ $noun }になっています。
    .label = 目的変数が違う
    .hint = fit の 2 つ目の引数には、予測したい「{ $target }」の列を渡し、その列は説明変数から外しましょう。
wrong-target--lecture = 説明変数は課題のデータですが、目的変数が講義の例のままです。
    .hint = 説明変数を作り直すところで、目的変数も「{ $target }」の列から作り直しましょう。そうすれば、行を削らなくても行数が合います。
wrong-target--grouping = 「{ $target }」からクラスを作る方法が、課題のものと違います。
    .hint = 「{ $target }」のどの値でクラスを分けるのか、その値を含むのか（> か >= か）を、課題で確かめましょう。
wrong-target--unknown = この{ $noun }が予測している値は「{ $target }」と一致しません。
target-leak = 答えがわかってしまう列「{ $column }」が説明変数に入っています。これでは、{ $noun }は答えを読み取るだけです。
    .label = 答えが説明変数に入っている
    .hint = fit の 1 つ目の引数に渡す表から、「{ $column }」の列を取り除きましょう。
labels-misaligned = 説明変数と目的変数で、行の並びがずれています。そのため、別の行の答えで学習しています。
    .label = 行の対応がずれている
    .hint = 並べ替え・シャッフル・分割・行の削除を、別々に行っていませんか。両方をまとめて、1 回で行いましょう。
tree-invalid = この木は学習のあとで書き換えられていて、{ $reason ->
        [counts] ノードの件数がデータと合いません
        [prediction] 葉の予測がデータと合いません
        [not-best] 最もよい分け方ではない分岐があります
        [stops-early] まだ分けられる所で止まっています
        [limit] 指定した設定を満たしていません
       *[malformed] 木の形になっていません
    }。
    .label = 木が書き換えられている
    .hint = tree_ の中身は直接変更せず、max_depth などの設定を変えて fit し直しましょう。
trivial-model = どんな入力にも同じ答えを返す木になっています{ $settings ->
        [none] {""}
       *[other] （設定：{ $settings }）
    }。
    .label = いつも同じ答えを返す
    .hint = 木は、分岐してはじめて学習したことになります。分岐を止めている設定をゆるめ、説明変数の値が行ごとに違うことも確かめましょう。
trivial-model--one-class = 学習に使った { $rows } 行の「{ $target }」がすべて同じ値なので、その答えしか返せません。
    .hint = すべてのクラスの行を使って学習しましょう。目的変数の value_counts( ) を見ると、絞り込みや変換で 1 種類になっていないかがわかります。
regression-tree = 分類の課題ですが、数値を予測する回帰木を使っています。
    .label = 回帰木を使っている
    .hint = DecisionTreeRegressor を DecisionTreeClassifier に替えましょう。
wrong-settings = 課題の指定は { $wanted } ですが、この{ $noun }は { $actual } です。
    .label = 設定が指定と違う
    .hint = この設定の値を決めている所を探して、直しましょう。省略した設定は、ライブラリの既定の値になります。
overfitting = 学習データでの正解率は { $training } ですが、学習に使っていないデータでは { $unseen } に下がります（過学習）。
    .label = 過学習
    .hint = max_depth や min_samples_leaf で木を小さくして、テストデータでの正解率を比べてみましょう。

## Other models

no-model = 課題のデータで学習したモデルが見つかりませんでした。この課題で使うのは「{ $wanted }」です。
    .label = 課題のモデルがない
    .hint = モデルを作り、課題のデータを fit に渡しましょう。
no-model--lecture = 講義の例はありますが、課題のデータで学習したモデルが見つかりませんでした。
    .hint = 講義の例はそのままで構いません。その下に課題のデータを用意し、同じ手順で学習しましょう。
no-model--stale = ここで学習に使っているのは、課題のデータではなく、講義の例のデータのままです。
    .hint = 渡している変数に、講義の例の値が残っています。このコードの前で、課題のデータから作り直しましょう。
no-model--columns = ここで選んでいるのは、講義の例と同じ列です。課題で使うのは「{ $wanted }」です。
    .hint = 課題で指定された列だけを選びましょう。
no-model--unprepared = 課題のデータを準備する途中で、このセルが止まりました。そのため、セル { $fit } は講義の例のデータのまま学習しています。
    .hint = このセルのエラーを直してから、すべてのセルを上から実行し直しましょう。
no-model--not-refitted = ここで使っているのは、セル { $fit } で作ったモデルのままです。このモデルは、課題のデータでは学習していません。
    .hint = 変数の中身を替えただけでは、モデルは学習し直されません。このコードの前で、課題のデータを渡してもう一度学習しましょう。
no-model--uncalled = 関数 { $function } の中でモデルを学習していますが、この関数が一度も呼び出されていません。
    .hint = def は、関数を作るだけで実行はしません。下に `{ $function }()` のようにかっこを付けて書き、呼び出しましょう。
no-model--left-over = 課題のデータで学習したモデルがありません。{ $names } は、セル { $made } で前のデータから作ったままです。
    .hint = 元のデータを入れ替えても、そこから作った変数は変わりません。このコードのあとで、もう一度作りましょう。
no-model--unfinished = 課題のデータは入力されていますが、そのデータで学習したモデルがありません。
    .hint = このセルに続けて、新しいデータでもう一度学習しましょう。講義の例の結果は、自動では更新されません。
no-model--blocked = このセルが途中で止まったため、課題のモデルが作られませんでした。
    .hint = まず、止まった原因を直しましょう。そのあと、すべてのセルを上から実行し直してください。
no-model--not-run = 採点環境では、このセルを実行できません。保存されたノートブックにも、モデルを学習できた記録がありません。
    .hint = すべてのセルを上から実行し、エラーがあれば直してから、出力を残して保存しましょう。
no-model--other-data = モデルはありますが、学習に使ったデータ（{ $rows } 行）が課題のデータと一致しません。
    .hint = fit に渡しているデータを表示して、課題のデータと見比べてみましょう。前のセルの値が変数に残っているのかもしれません。
model-unchecked = 採点環境ではこのセルを実行できず、モデルを確認できませんでした。
    .label = モデルを確認できなかった
    .hint = 学習までは NumPy・pandas・scikit-learn だけで書き、データはセルに書くか一緒に提出しましょう。ほかの処理はそのあとのセルに移し、すべて実行してから保存すると確認できます。
model-unchecked--limit = このセルが採点の制限（時間やメモリなど）を超えたため、モデルを確認できませんでした。
    .hint = 大きな探索や時間のかかる処理より前に、モデルを 1 つ学習するセルを置くと確認できます。
model-unchecked--unrecorded = 採点プログラムがこのモデルを記録できず、確認できませんでした。ノートブックの誤りではありません。
    .hint = scikit-learn のモデルに pandas の表をそのまま渡して学習すると確認できます。
model-unchecked--click = ボタンを押したときだけ学習する作りのため、モデルを確認できませんでした。
    .hint = ボタンを使わずに学習するセルを追加しましょう。
model-unchecked--unrecognised = このモデルの学習データが課題のデータかどうか、自動では判断できませんでした。
    .hint = インデックスと列名を残した DataFrame のまま fit に渡すと確認できます。
model-unverified = このモデルの学習結果を、データから確かめることができませんでした。
    .label = 学習結果を確かめられなかった
    .hint = ライブラリが学習したままの状態で使うと確認できます。
by-hand = このコードは課題のデータを処理していますが、結果が正しいかどうかを自動では判定できませんでした。先生が内容を確認します。
    .label = 自分で実装している
    .hint = 自分で実装しても構いません。結果がおかしくないか確かめて、重み・中心・予測などを表示しておきましょう。
other-model-graded = 最後のモデルには誤りがあるため、代わりにセル { $graded } のモデルを採点しました。
    .label = 前のモデルを採点した
    .hint = 最後のモデルを直すか、解答でなければ削除しましょう。
wrong-estimator--any = { $estimator } で学習していますが、この課題で使うのは「{ $wanted }」です。
    .hint = 同じデータを、指定された種類のモデルで学習しましょう。いまのモデルは、比較のために残しても構いません。
wanted-classification = 分類のモデル
wanted-regression = 回帰のモデル
wanted-clustering = クラスタリングのモデル
wrong-target--swapped = 2 つの変数が逆になっていて、「{ $target }」から「{ $column }」を予測しています。
    .hint = 1 つ目の引数に「{ $column }」を、2 つ目の引数に予測したい「{ $target }」を渡しましょう。
wrong-features = 課題で使う属性は「{ $wanted }」ですが、「{ $used }」で学習しています。
    .label = 使う属性が指定と違う
    .hint = ここで指定の列だけを選び、.shape や先頭の数行を表示して確かめましょう。NumPy の配列では、列を 0 から数えます。
trivial-model--any = この { $estimator } は、どんな入力にも同じ答えを返します。
    .hint = クラスタが 1 つだけ、正則化が強すぎる、近傍の数が行数と同じ、といった設定になっていないか確かめましょう。
trivial-model--low = このモデルは、ほとんど学習できていません。{ $metric }が { $reported } ですが、きちんと学習すれば { $expected } は超えられます。
    .label = ほとんど学習できていない
    .hint = 繰り返しの回数や max_iter が小さすぎるなど、学習を途中で止める設定がないか確かめましょう。モデルに渡している列も見直しましょう。
wrong-settings--any = 課題の指定は { $wanted } ですが、このモデルは { $actual } です。
wrong-settings--degree = 課題の指定は { $wanted } ですが、このモデルは { $actual } です。
    .hint = degree は多項式の次数で、直線なら 1 です。polyfit の 3 つ目の引数や、PolynomialFeatures で指定します。
wrong-settings--fit-intercept = 課題の指定は { $wanted } ですが、このモデルは { $actual } です。
    .hint = 切片がないと、直線は必ず原点を通ります。lstsq では、すべて 1 の列を加えましょう。
wrong-settings--curve = 課題の指定は { $wanted } ですが、属性の値やその累乗ではないものをモデルに渡しています。
    .hint = 対数をとったり、丸めたり、通し番号に置き換えたりせず、値をそのまま渡しましょう。
score-too-low = { $metric }は { $reported } で、課題の基準である { $expected } に届いていません。
    .label = 成績が基準に届いていない
    .hint = 設定を変える、列をスケーリングする、使う属性を増やす、といった工夫を試してみましょう。
score-too-low--refitted = 同じモデルを同じデータで学習し直すと{ $metric }は { $reported } になり、課題の基準である { $expected } に届きません。
    .hint = 予測には、fit で学習した内容だけを使います。予測を書き換えているコードがあれば取り除きましょう。
score-too-low--chance = 採点時の実行では{ $metric }が { $reported } で、課題の基準である { $expected } に届きませんでした。乱数によって値が変わる可能性があります。
    .hint = データの分割とモデルの両方に random_state を指定すると、毎回同じ結果になります。
target-leak--filled = 「{ $column }」の欠損値を、その行の答えによって違う値で埋めています。これでは、埋めた値から答えがわかってしまいます。
    .hint = 新しいデータでは答えがわかりません。学習データの平均など、どの行も同じ値で埋めましょう。
target-leak--mixed = 「{ $column }」を含む表から説明変数を作っているため、答えが混ざっています。
    .hint = スケーリングや PCA の前に、「{ $column }」の列を取り除きましょう。
no-figure--line = 求めた線が図に描かれていません。
    .hint = それぞれの x での予測値を計算し、plt.scatter に続けて plt.plot に渡しましょう。
no-figure--clusters = クラスタが図に描かれていません。
    .hint = plt.scatter で点を描き、c= にクラスタの番号を渡しましょう。
no-figure--any = モデルの予測が図に描かれていません。
    .hint = plt.scatter で、予測値と実際の値を描いてみましょう。
figure-unchecked--any = このセルの図がモデルを表しているかどうか、自動では判断できませんでした。
    .hint = 別のセルで、モデルの予測やクラスタを Matplotlib でも描いておくと確認できます。
wrong-figure--line = この図の線は、セル { $fit } で求めたものと一致しません。
    .hint = plt.plot には x と予測値の両方を渡し、係数の順番も確かめましょう。polyfit は、傾き、切片の順に返します。
wrong-figure--lecture-line = 課題の点の上に描いているのは、セル { $drawn } で求めた講義の例の直線です。
    .hint = 新しく求めた係数を、図を描くときに使う変数に代入しましょう。
wrong-figure--lecture-centres = この図の中心は、セル { $drawn } で求めた講義の例のものです。
    .hint = 学習し直したあとで、cluster_centers_ をもう一度取り出しましょう。
wrong-figure--colours = クラスタリングの結果として描いた点が、モデルの見つけたクラスタではなく「{ $column }」で色分けされています。
    .hint = c= には、モデルの labels_ を渡しましょう。
wrong-figure--centres = この図の中心が、データの点から離れた位置に描かれています。
    .hint = 点と中心を、同じ列・同じ順番・同じ単位で描きましょう。スケーリングした値は、inverse_transform で元に戻せます。
wrong-figure--variance = 曲線を、標準偏差ではなく分散の値を使って描いています。
    .hint = covariances_ に入っているのは分散です。norm.pdf には、その平方根を渡しましょう。
wrong-figure--range = 曲線を講義の例の値の範囲で描いているため、課題の分布が図に現れていません。
    .hint = x の範囲を、新しいデータの最小値から最大値までにしましょう。
metric-wrong--formula = { $metric }として { $reported } が表示されていますが、計算し直すと { $expected } です。
    .hint = 式を定義と見比べ、実際の値と予測値の .shape が同じか、同じ行どうしを比べているかを確かめましょう。
metric-wrong--unsupported = { $metric }が { $reported } と直接書き込まれていますが、分けておいたテストデータでモデルを評価している所がありません。
    .hint = テストデータを予測し、コードで計算した値を表示しましょう。
metric-wrong--other-model = ここで表示している{ $metric }（{ $reported }）は、別のモデルの値です。このモデルでは { $expected } です。
    .hint = 表示している変数に、前のモデルの値が残っています。新しく計算した値を使いましょう。
metric-wrong--other-clusters = この{ $metric }（{ $reported }）は、モデルが見つけたクラスタについての値ではありません。モデルのクラスタでは { $expected } です。
    .hint = 2 つ目の引数には、labels_ など、モデルが見つけたクラスタの番号を渡しましょう。
test-rows-seen--untested = テスト用のデータを分けてありますが、表示しているのは学習データでの成績です。
    .hint = 分けておいたテストデータを予測し、その正解と比べましょう。
lecture-model = 講義の例のデータで学習したモデルが見つかりませんでした。
    .label = 講義の例：モデル
    .hint = 課題の前に、講義の例も実行しておきましょう。

## The data

data-altered = 「{ $column }」の値が課題のデータと { $count } か所違います。たとえば、インデックス { $row } の行は正しくは { $value } です。
    .label = データの値が違う
    .hint = このコードを課題の表と見比べましょう。入力や変換のときの間違いがよくある原因です。
data-altered--rows-missing = 課題の表は { $size } 行ありますが、入力されていない行があります（たとえば { $row } 行目）。
    .hint = 表の全体をコピーし直しましょう。len( ) で数えて { $size } になれば大丈夫です。
too-few-rows = 全 { $size } 行のうち { $rows } 行だけで学習しています。少なくとも { $least } 行は必要です。
    .label = 学習に使った行が少ない
    .hint = ここか、これより上で、行が減っています。処理のたびに len( ) で表の行数を表示すると、場所がわかります。
too-few-rows--split = { too-few-rows }
    .hint = test_size は、テスト用に取っておく分です。整数を渡すと、割合ではなく件数になります。結果は、学習用、テスト用の順に返ります。
too-few-rows--test-part = テスト用のデータ（全 { $size } 行のうち { $rows } 行）で学習しています。
    .hint = 学習には学習用のデータを使い、テスト用のデータは評価のために取っておきましょう。
wrong-split = 課題ではテスト用の行を取っておくことになっていますが、すべての行で学習しています。
    .label = データの分け方が指定と違う
    .hint = fit には学習用のデータだけを渡しましょう。まだ分けていなければ、train_test_split で分けられます。
wrong-split--size = 課題ではテスト用に { $wanted } 行を取っておくことになっていますが、{ $count } 行になっています。
    .hint = 取り分ける行の数を変えましょう。train_test_split では test_size で指定します。
wrong-split--reversed = 学習用とテスト用が入れ替わっているようです。テスト用は { $wanted } 行のはずですが、{ $count } 行になっています。
    .hint = train_test_split は学習用、テスト用の順に返します。test_size は、テスト用に取っておく分です。
wrong-split--unshuffled = 課題では行をシャッフルしてから分けることになっていますが、元の順のまま分けています。
    .hint = train_test_split で分けましょう。shuffle=False を付けなければ、シャッフルしてから分けてくれます。
wrong-split--shuffled = 課題では行を元の順のまま分けることになっていますが、シャッフルしています。
    .hint = 先頭から順に取り分けましょう。train_test_split では shuffle=False を付けます。
wrong-split--all-rows = 課題ではすべての行で学習することになっていますが、{ $count } 行を使っていません。
    .hint = 表を分けずに、そのまま fit に渡しましょう。
prepared-differently = 予測に渡すデータの前処理が、学習のときと違います。
    .label = 学習と予測で前処理が違う
    .hint = 学習データとまったく同じ手順で準備しましょう。
prepared-differently--order = 予測に渡している列の順番が、学習のときと違います。そのため、「{ $column }」に別の列の値が入っています。
    .hint = モデルは値を位置で読み取ります。{ $columns } の順に並べましょう。
prepared-differently--scale = 「{ $column }」のスケールが学習のときと予測のときで違うため、予測が当てになりません。
    .hint = 予測するデータにも、学習データと同じスケーラーや式を適用しましょう。
prepared-differently--labels = predict に渡しているデータが、説明変数ではなく正解ラベルから作られています。
    .hint = テストデータの説明変数に学習データと同じ前処理をして、それを渡しましょう。
prepared-differently--steps = 予測に使うデータに、学習データと同じ前処理がされていません。このままでは、予測にほとんど意味がありません。
    .hint = どちらにも同じスケーリングと同じ PCA を使いましょう。fit は学習データだけで行い、ほかのデータには transform を使います。
prepared-differently--new-rows = 予測したいデータでスケーラーなどを fit し直しているため、学習データと同じ前処理になっていません。
    .hint = fit するのは学習データで 1 回だけです。新しいデータには、fit_transform ではなく transform を使いましょう。
prepared-differently--rescaled = 予測するデータを、学習データとは別の基準でスケーリングしているため、予測が変わっています。
    .hint = スケーラーの fit は学習データで 1 回だけ行い、ほかのデータには fit_transform ではなく transform を使いましょう。
prepared-differently--coding = 「{ $column }」を数値にする方法が、学習のときと予測のときで違います。
    .hint = 学習データで「{ $column }」がどの数値になっているかを確かめ、同じ数値を使いましょう。データを分ける前に 1 回だけ変換すると確実です。
prepared-differently--described = このデータは「{ $level }」と書かれていますが、「{ $column }」に入れた数値は、学習のときには別の意味でした。
    .hint = 学習データを表示して、「{ $column }」で「{ $level }」がどの数値になっているかを確かめましょう。
prepared-on-test-rows = { $estimator } の fit にテストデータの行が入っているため、その情報が前処理に使われています。減点はありません。
    .label = 前処理にテストデータを使っている
    .hint = 先にデータを分けて学習データだけで fit し、テストデータには transform だけを使いましょう。
prepared-on-test-rows--search = { $estimator } がすべての行を使って設定を選んでいるため、テストの結果が少し良すぎるかもしれません。減点はありません。
    .hint = 先にデータを分け、探索には学習データだけを渡しましょう。
prepared-on-test-rows--oversampled = データを分ける前にオーバーサンプリングをしているため、学習データとほぼ同じ行がテストデータに入っています。減点はありません。
    .hint = 先にデータを分け、オーバーサンプリングは学習データだけに行いましょう。
prepared-on-test-rows--statistic = テストデータを含む行で求めた { $estimator } の値を、前処理に使っています。減点はありません。
    .hint = 先にデータを分けて学習データだけで値を求め、テストデータにも同じ値を使いましょう。
prepared-on-test-rows--chosen = テストデータの成績を見てモデルや設定を選んでいるため、その成績は少し良すぎるかもしれません。減点はありません。
    .hint = 選ぶときは交差検証や検証用のデータを使い、テストデータは最後に 1 回だけ使いましょう。
prepared-on-test-rows--rescaled = 予測するデータを、学習データとは別の基準でスケーリングしています。減点はありません。
    .hint = スケーラーの fit は学習データで 1 回だけ行い、ほかのデータには fit_transform ではなく transform を使いましょう。
scaler-unused = { $estimator } で変換した値が使われず、モデルは変換前の値で学習しています。減点はありません。
    .label = スケーリングした値を使っていない
    .hint = 使うつもりだった場合は、fit_transform の結果を fit に渡しましょう。なお、決定木やランダムフォレストにスケーリングは必要ありません。
class-absent = テストに使った「{ $level }」が学習データに 1 行もないため、このモデルは「{ $level }」を正しく予測できません。減点はありません。
    .label = 学習データにないクラスがある
    .hint = 表がクラス順に並んでいるのかもしれません。分ける前にシャッフルしましょう。train_test_split に stratify を指定すると、どのクラスも両方に入ります。
sample-answers = ここで正解として使っている値は、「{ $attribute }」だけで決まっています。提出ファイルの見本のようです。この数値は見本との一致率で、本当の成績ではありません。減点はありません。
    .label = 見本の答えと比べている
    .hint = 成績を測るには、正解がわかっている行の一部をテスト用に残しておくか、予測を提出しましょう。
data-unclear = 「{ $column }」の値がすべて課題のデータどおりかどうか、判断できませんでした。
    .label = データを確認できなかった
    .hint = インデックスと列名を残した DataFrame のまま fit に渡すと確認できます。
rows-added = 課題のデータにない行が { $count } 行、{ $noun }の学習に使われています。減点はしていません。
    .label = 行が追加されている
missing-feature = 「{ $column }」が説明変数に入っていません。
    .label = 使っていない属性がある
    .hint = この列を削除せず、説明変数に入れましょう。文字の列なら、pd.get_dummies などで数値にします。
missing-feature--emptied = 「{ $column }」の列は説明変数にありますが、値が失われています。どの行も同じ値です。
    .hint = このコードのあとで、その列を表示してみましょう。map は、キーと完全に同じつづりでない値をすべて NaN にします。2 回実行したときも同じです。
missing-feature--optional = 「{ $column }」は使われていません。意図して外したのであれば問題ありません。
    .hint = 加えると{ $noun }がどう変わるか、試してみるのもよいでしょう。
feature-unclear = 「{ $column }」が使われているかどうかを判断できませんでした。
    .label = 属性を確認できなかった
    .hint = 組み合わせて作った列とは別に、「{ $column }」だけの列も残すと確認できます。
identifier-feature = 「{ $column }」は行に付けた番号にすぎませんが、説明変数に入っています。
    .label = 通し番号を説明変数にしている
    .hint = 番号は、新しいデータの予測には役立ちません。この列は外しましょう。

## The drawing

no-figure = 課題の決定木が図に描かれていません。
    .label = 図を描いていない
    .hint = 学習したあと、plot_tree に木を渡して描きましょう。
wrong-figure = ここで描いているのはセル { $drawn } の木で、セル { $fit } で学習した課題の木ではありません。
    .label = 別のものを描いている
    .hint = 図を描く関数に渡している変数の名前を確かめましょう。
no-figure--blocked = このセルが途中で止まったため、{ $noun }が描かれませんでした。
    .hint = 止まった原因を直し、すべてのセルを上から実行してから保存しましょう。
no-figure--unshown = { $function } で木の図を作っていますが、ノートブックに表示されていません。
    .hint = { $function ->
        [export_text] export_text は文字列を返すだけです。print で表示しましょう。
        [export_graphviz] export_graphviz は図のもとになる文字列を作るだけです。graphviz.Source に渡して表示するか、plot_tree を使いましょう。
       *[plot_tree] 図を閉じたり消したりする前に、plt.show() を呼びましょう。
    }
figure-unchecked = このセルの描き方では、図を自動で確認できませんでした。
    .label = 図を確認できなかった
    .hint = 別のセルで plot_tree でも描いておくと確認できます。
figure-unchecked--blocked = 採点環境ではこのセルを実行できず、図を確認できませんでした。
    .hint = 別のセルで、Matplotlib や plot_tree でも描いておくと確認できます。
unnamed-features = 図に属性の名前がなく、x[0] のような番号で表示されています。
    .label = 図に属性名がない
    .hint = feature_names に列の名前を渡すと、読みやすくなります。
wrong-feature-names = 図で「{ $name }」と表示されている分岐は、実際には「{ $actual }」で分けています。
    .label = 図の属性名が違う
    .hint = feature_names には、fit に渡した表と同じ列名を同じ順で渡しましょう。その表の .columns を使うと確実です。
wrong-feature-names--overwritten = 表の「{ $name }」の列に、実際には「{ $actual }」の値が入っているため、図の分岐の名前が正しくありません。
    .hint = このコードのあとで表を表示して、列の名前と中身が合っているかを確かめましょう。
wrong-class-names = 図のクラス名（{ $names }）が、木の中の順番（{ $order }）と合っていません。
    .label = 図のクラス名が違う
    .hint = class_names は、木の classes_ と同じ順（値の小さい順）に並べましょう。
wrong-class-names--foreign = 図のクラス名（{ $names }）は、この木のクラス（{ $order }）の名前ではありません。
    .hint = 別の例からコピーしたままではありませんか。class_names には、この木のクラスの名前を、この順で渡しましょう。
wrong-class-names--report = レポートのクラス名（{ $names }）が、実際の行の順番（{ $order }）と合っていません。
    .hint = target_names は、ラベルの値の小さい順に並べましょう。
wrong-class-names--matrix = 混同行列のクラス名（{ $names }）が、実際の行と列の順番（{ $order }）と合っていません。
    .hint = confusion_matrix は、labels= を指定しなければ値の小さい順に並びます。名前も同じ順に並べましょう。

## Metrics

metric-wrong = { $metric }が { $reported } と表示されていますが、計算し直すと { $expected } です。
    .label = 評価指標の値が違う
    .hint = 式の分子と分母、そして比べている正解と予測が同じ行のものかを確かめましょう。
metric-wrong--exchanged = { $metric }が { $reported } と表示されていますが、計算し直すと { $expected } です。FP と FN が入れ替わっているようです。
    .hint = 適合率は TP ÷ (TP + FP)、再現率は TP ÷ (TP + FN) です。TP は 1 と予測して当たった数、FP は外れた数です。FN は、実際は 1 なのに見逃した数です。
metric-wrong--typed = { $metric }が { $reported } と直接書き込まれていますが、モデルの値は { $expected } です。
    .hint = 数字を手で書かず、コードで計算した値を表示しましょう。そうすれば、モデルを変えても正しい値になります。
metric-wrong--other-metric = { $metric }として表示している { $reported } は、実際には{ $other_metric }の値です。
    .hint = 表示する名前と、その横に書いた関数（scoring の指定）や変数が対応しているかを確かめましょう。
metric-wrong--squared = { metric-wrong--other-metric }
    .hint = 標準偏差は分散の平方根で、RMSE は MSE の平方根です。平方根は np.sqrt で求められます。
metric-wrong--other-labels = 予測を、その行の正解ではないものと比べているため、{ $metric }が { $reported } になっています。正しくは { $expected } です。
    .hint = 予測したのと同じ行の正解を、同じ順番で渡しましょう。
metric-wrong--stale = ここで表示している{ $metric }（{ $reported }）は、講義の例の値です。課題の{ $noun }では { $expected } です。
    .hint = 表示している変数や評価に使ったデータが、講義の例のままです。課題用に作ったものに替えましょう。
metric-wrong--broadcast = { $metric }が { $reported } と表示されていますが、計算し直すと { $expected } です。すべての予測とすべての正解を総当たりで比べているようです。
    .hint = 予測と正解の .shape を表示してみましょう。(n, 1) と (n,) になっていたら、.ravel() で形をそろえてから比べます。
metric-wrong--errors = { $metric }として表示している { $reported } は、間違えた割合です。{ $metric }は { $expected } です。
    .hint = 予測と正解が等しい行を数えましょう。
metric-wrong--held-out = 学習データの{ $metric }として表示している { $reported } は、テストデータで計算した値です。
    .hint = 表示する名前を直すか、学習データを渡して計算しましょう。
metric-wrong--axes = 混同行列の軸の名前が逆です。この行列で縦に並んでいるのは{ $rows ->
        [actual] 実際のクラス
       *[predicted] 予測
    }です。
    .hint = confusion_matrix(正解, 予測) は、縦（y 軸、index）が実際のクラス、横（x 軸、columns）が予測です。
test-rows-seen = テストの結果として表示していますが、モデルはその行も使って学習しています。これでは、新しいデータでの性能はわかりません。
    .label = 学習に使った行でテストしている
    .hint = fit には学習用のデータだけを渡しましょう。グリッドサーチなどの fit も同じです。
test-rows-seen--split-later = ここでデータを分けていますが、モデルはセル { $fit } ですべてのデータを学習済みです。これでは、新しいデータでの性能はわかりません。
    .hint = データを分けたあとで、学習データだけでもう一度学習しましょう。
test-rows-seen--other-rows = テストの結果として表示していますが、評価した { $size } 行のうち { $count } 行は学習に使った行です。
    .hint = テストの結果を出すときは、取っておいたテストデータを予測し、その正解と比べましょう。
test-rows-seen--overlap = テストデータ { $size } 行のうち { $count } 行が学習データにも入っているため、結果が実際より良く見えます。
    .hint = train_test_split のように表を 1 回で 2 つに分け、同じ行が両方に入らないようにしましょう。
test-rows-seen--copied = データを分ける前に行を複製しているため、テストデータ { $size } 行のうち { $count } 行が学習データにも入っています。
    .hint = 先にデータを分け、学習データの行だけを複製しましょう。
test-rows-seen--no-split = テストの結果として表示していますが、学習に使ったのと同じ行で評価しています。
    .hint = 「学習データでの値」として表示するか、train_test_split でテスト用の行を取っておき、その行で評価しましょう。
test-rows-seen--exchanged = 学習データの値とテストデータの値が、入れ替わって表示されています。
    .hint = 表示する名前と、その横に書いたデータや変数が対応しているかを確かめましょう。
percent-sign = { $reported } は、割合にそのまま % を付けた表示です。百分率では { $meant } です。減点はありません。
    .label = 割合に % を付けている
    .hint = 100 倍するか、% を外しましょう。書式 `:.1%` を使うと、100 倍して % も付けてくれます。
text-differs = 文章には{ $metric }が { $reported } とありますが、ノートブックのどのモデルもこの値になりません。減点はありません。
    .label = 文章と結果が合わない
    .hint = すべてのセルを実行し直し、その出力に合わせて文章を直しましょう。
text-differs--first-split = 文章には最初の分岐が「{ $name }」とありますが、実際は「{ $actual }」です。減点はありません。
importance-names = 「{ $name }」の重要度として表示している { $value } は、「{ $actual }」の値です。減点はありません。
    .label = 重要度の名前がずれている
    .hint = feature_importances_ は、fit に渡した表の列の順に並んでいます。名前はその表から取り、並べ替えるときは名前と値を一緒に並べ替えましょう。
metric-arguments-swapped = 正解と予測を逆の順で渡しているため、{ $metric }が { $reported } になっています。正しくは { $expected } です。
    .label = 正解と予測の順が逆
    .hint = scikit-learn の評価関数には、(正解, 予測) の順に渡します。
handout-labels = { $metric }（{ $reported }）は、配布資料の例のとおりに計算されています。ただし、その例は 3 つの数の位置が誤っています。正しくは { $expected } です。減点はありません。
    .label = 配布資料の誤りに従っている
    .hint = confusion_matrix の結果は [[TN, FP], [FN, TP]] の順です。T と F は予測が当たったか外れたかを、P と N は予測が 1 か 0 かを表します。
metric-mislabelled = 「{ $metric }」として表示している { $reported } は、正解率（accuracy）の値です。減点はしていません。
    .label = 指標の名前が違う
    .hint = 「精度」は accuracy の意味でも precision の意味でも使われます。英語では 2 つを区別しましょう。
metric-unclear = { $metric }として表示されている { $reported } が、どの{ $noun }のどのデータについての値か判断できませんでした。減点はしていません。
    .label = 評価指標を確認できなかった
metric-unclear--unfounded = 交差検証の{ $metric }として { $reported } が直接書き込まれていますが、この値になる交差検証がノートブックにありません。減点はしていません。
    .hint = cross_val_score で計算し、その結果を表示しましょう。
metric-mislabelled--other-kind = 「{ $other_metric }」として表示している値は、{ $metric }です。この種類のモデルに{ $other_metric }はありません。減点はありません。
    .hint = score が返すのは、分類なら正解率、回帰なら決定係数です。その名前で表示しましょう。
metric-mislabelled--variable = 変数の名前は { $name } ですが、入っている値は{ $metric }です。減点はありません。
    .hint = 使いたかった関数を呼んでいるか確かめましょう。関数が合っていれば、変数の名前をその指標に合わせましょう。
metric-corrected = ここでの{ $metric }（{ $reported }）は誤りですが、あとのセルで正しく計算できています。
    .label = 評価指標をあとで直している
experiment-metric = 採点の対象ではない{ $noun }について、{ $metric }（{ $reported }）が計算し直した値（{ $expected }）と合いません。減点はありません。
    .label = 試したモデルの評価指標が違う
experiment-metric--swapped = 採点の対象ではない{ $noun }について、正解と予測を逆の順で渡しているため、{ $metric }が { $reported } になっています。正しくは { $expected } です。減点はありません。
    .hint = scikit-learn の評価関数には、(正解, 予測) の順に渡します。
result-repeated = ここで表示しているのは前のモデルの{ $metric }で、セル { $fit } のモデルの値はどこにも表示されていません。減点はありません。
    .label = 前の結果をもう一度表示している
    .hint = コードをコピーした場合は、変数名を新しいモデルのものに直しましょう。
result-repeated--left-over = この{ $metric }は、セル { $fit } のループで最後に試した設定の値です。減点はありません。
    .hint = ループのあとの変数には、最後の回のモデルや予測が残っています。選んだ設定でもう一度 fit して、そのモデルを使いましょう。
model-misnamed = 「{ $title }」として表示しているのは、セル { $fit } の { $estimator } の結果です。減点はありません。
    .label = 別のモデルの名前で表示している
    .hint = コードをコピーした場合は、見出しか変数名のどちらかを直しましょう。
auc-of-classes = この ROC 曲線や AUC は、predict が返すクラスから計算しているため、しきい値が 1 つしかありません。減点はありません。
    .label = 予測したクラスから AUC を求めている
    .hint = predict_proba(X_test)[:, 1] のように、クラス 1 である確率を渡しましょう。
metric-missing = 課題で求められている{ $metric }が見つかりませんでした。
    .label = 評価指標が足りない
    .hint = sklearn.metrics の関数で求めるか、自分で計算して「{ $metric }: 値」の形で表示しましょう。
metric-missing--lecture-model = 課題のデータを講義のモデルで予測しているため、セル { $fit } のモデルの{ $metric }は求められていません。
    .hint = 新しく学習したモデルが入っている変数で、predict や score を呼び出しましょう。
metric-missing--typed = { $metric }を計算せずに、手で入力しています。
    .hint = モデルの予測から計算して、その結果を表示しましょう。
metric-missing--blocked = このセルが途中で止まったため、{ $metric }が計算されませんでした。
    .hint = 止まった原因を直し、すべてのセルを上から実行してから保存しましょう。
metric-unchecked = 課題で求められている{ $metric }を、採点した{ $noun }の値として確認できませんでした。
    .label = 必須の評価指標を確認できなかった
    .hint = 別のセルで、正解と{ $noun }の予測を sklearn.metrics の関数に渡すと確認できます。
metric-unlabelled = { $metric }らしい値が、名前なしで表示されています。
    .label = 評価指標に名前がない
    .hint = 「{ $metric }: 値」の形で表示すると、何の値かが伝わります。

## Saved outputs and order

saved-differs = 乱数が固定されているのに、実行し直した{ $metric }（{ $reported }）が保存された出力と違います。減点はしていません。
    .label = 保存された値と違う
    .hint = 提出の前に、すべてのセルを実行し直してから保存しましょう。
outputs-missing = セルの出力が保存されていません。
    .label = 出力が保存されていない
    .hint = ノートブックの設定で出力を除外しないようにし、すべてのセルを実行してから保存しましょう。
out-of-order = 上から順に実行すると正しく動きません。保存されていた実行順（セル { $order }）で採点しました。
    .label = セルの順番が違う
    .hint = 実行した順にセルを並べ替え、セッションを再起動してから、すべてのセルを実行してみましょう。

## Running

cell-error = エラーで止まりました：{ $error }
    .label = エラーで止まるセルがある
    .hint = { $cause ->
        [text-column] 文字の列が残っています。pd.get_dummies で数値にしてから渡しましょう。
        [gaps] { $columns ->
            [none] データに
           *[other] 「{ $columns }」の列に
        }欠損値（NaN）が残っています。テストデータも含めて、fillna で埋めましょう。
        [file] その名前のファイルが見つかりません。名前を確かめ、ノートブックと一緒に提出しましょう。小さな表なら、セルに直接書いてもかまいません。
        [full-width] 全角の空白や記号（「（」「，」など）が混ざっていませんか。半角に直しましょう。
        [indent] コードの先頭の空白（インデント）がそろっているか確かめましょう。
        [syntax] かっこや引用符の閉じ忘れ、カンマやコロンの抜けがないか確かめましょう。
        [name] 名前のつづりは合っていますか。その名前を作るセルが、これより上にあるかも確かめましょう。
        [column] その名前の列はありますか。get_dummies のあとは列名が変わります。.columns で確かめましょう。
        [not-fitted] モデルを使う前に、fit で学習させましょう。
        [lengths] 渡している 2 つのデータの行数が違います。学習用とテスト用を取り違えていませんか。
        [columns-differ] 学習したときと同じ列を、同じ順で渡しましょう。
        [continuous] 目的変数が分類のラベルになっていません。fit の 2 つ目の引数を確かめましょう。
        [shape] scikit-learn には、表の形のデータを渡します。データが 1 件なら、[[1, 2, 3]] のようにかっこを二重にします。列が 1 つなら、x.reshape(-1, 1) か df[["x"]] を使います。
        [list] Python のリストのままでは計算できません。先に np.array で配列にしましょう。
        [import] import する名前のつづりを確かめましょう。
        [removed] 今のライブラリにはない、古い書き方です。新しい書き方に直しましょう。
       *[other] エラーの内容と、止まったコードを見比べてみましょう。そこで使っている変数を表示すると、手がかりになります。
    }
chance-error = 実行し直すとエラーになりました（{ $error }）。乱数の出方による可能性があるため、減点はしていません。
    .label = 乱数によるかもしれないエラー
    .hint = random_state を指定すると、毎回同じ結果になります。
ran-on-colab = このセルは保存されたときには動いていましたが、採点環境ではエラーになりました（{ $error }）。これについての減点はありません。
    .label = 採点環境でだけ動かない
    .hint = セッションを再起動してすべてのセルを実行し、今も動くか確かめましょう。自分で用意したファイルを使う場合は、一緒に提出しましょう。
ran-on-colab--library = { $call } は、保存されたときには動いていましたが、採点環境のライブラリではエラーになりました（{ $error }）。これについての減点はありません。
    .hint = ライブラリのバージョンの違いかもしれません。セッションを再起動してすべてのセルを実行し、今も動くか確かめましょう。
ran-on-colab--column = { $call } は、保存されたときには動いていましたが、実行し直すと列やラベルが見つかりませんでした（{ $error }）。これについての減点はありません。
    .hint = セッションを再起動して、すべてのセルを実行してみましょう。その列は、このセルより上で作っていますか。
ran-on-colab--saved-order = 採点環境で上から順に実行すると { $call } がエラーになるため、保存されたときの実行順で採点しました。これについての減点はありません。
    .hint = セッションを再起動して、すべてのセルを実行してみましょう。同じエラーになるときは、データを準備するセルをこのセルより上に移しましょう。
other-file = 手元の { $name } の代わりに授業の { $given } を使って実行しましたが、列や値が違うようです（{ $error }）。これについての減点はありません。
    .label = データファイルが違う
    .hint = 授業で配られたファイルを使うか、自分の { $name } をノートブックと一緒に提出しましょう。
other-file--doubt = 手元の { $name } の代わりに、授業の { $given } を使って実行しました。内容が違うかもしれないので、データについての指摘は先生が確認します。
file-stood-in = { $asked } は提出されていないため、代わりに授業の { $given } を使って実行しました。
    .label = 授業のファイルで実行
file-stood-in--rebuilt = 手元の { $asked } は提出されていないため、授業の { $given } を、保存された出力と同じ列の並びに直して実行しました。
removed-api = { $old } は、今のライブラリでは使えません。代わりに { $new } を使いましょう。
    .label = 古い書き方
removed-api--ran = { $old } は古いライブラリの書き方です。当時と同じ動きにして採点したので、減点はありません。今は { $new } と書きます。
needs-input = このセルは人の入力や操作を待つため、採点ではその部分を飛ばしました。これについての減点はありません。
    .label = 入力を待つセルがある
    .hint = セルを実行して答えを入力し、その出力を残して保存しましょう。値をコードに直接書いてもかまいません。
needs-input--replayed = このセルの入力には、保存された出力に残っている答えを使いました。
    .hint = {""}
missing-on-grader = 採点環境に { $name } がないため、その部分は実行していません。これについての減点はありません。
    .label = 採点環境にないものを使っている
missing-on-grader--stand-in = 採点環境に { $name } がないため、代わりのものを使って残りを実行しました。その部分の出力は実際の結果ではありません。減点はありません。
colab-extra = grader を extra の「colab」付きでインストールすると、xgboost・lightgbm・statsmodels・plotly・polars・pyarrow・imbalanced-learn・yellowbrick・sympy・tabulate も使えます。
missing-data = ファイル { $name } が採点環境にないため、その部分は実行できませんでした。
    .label = データファイルがない
    .hint = 自分で用意したファイルは、ノートブックと一緒に提出しましょう。
needs-network = 採点中はインターネットに接続できないため、その部分は実行できませんでした（{ $name }）。
    .label = ネットワークを使っている
blocked = 採点環境では許可されていない操作のため、その部分は実行できませんでした（{ $name }）。
    .label = 許可されていない操作
timeout = このセルは制限時間内に終わりませんでした。
    .label = 時間切れ
    .hint = 終わらない繰り返しや、大きすぎる探索がないか確かめましょう。
timeout--notebook = このセルの途中で、ノートブック全体の制限時間を超えました。
out-of-memory = このセルでメモリが足りなくなりました。
    .label = メモリ不足
    .hint = とても大きな配列や、増え続けるリストを作っていませんか。
crashed = このセルで Python が終了しました。
    .label = Python が終了した
    .hint = exit() や quit() など、実行を終わらせる命令があれば消しましょう。
process-limit = このセルが起動したプロセスの数が上限を超えました。
    .label = プロセスが多すぎる
    .hint = この課題では、別のプロセスを起動する必要はありません。
disk-limit = このセルが書き込んだファイルの量が上限を超えました。
    .label = 書き込みが多すぎる
    .hint = 繰り返しの中でファイルに書き続けていませんか。
output-capped = 出力がとても多いため、途中から省略しました。
    .label = 出力が多い
evidence-capped = 学習や予測の数が多いため、一部は記録していません。
    .label = 記録を一部省略した
unrecorded = 採点プログラムが、このセルの処理の一部を記録できませんでした。ノートブックの誤りではありません。
    .label = 記録できなかった処理がある

## The lecture's example, and the instructor's own checks

lecture-entropy = 講義の例のエントロピーを計算した結果が見つかりませんでした。
    .label = 講義の例：エントロピー
    .hint = クラスごとの割合 p について −p × log2(p) を求め、合計します。
lecture-entropy--wrong = 講義の例のエントロピーは { $expected } ですが、その値が見当たりません（このセルでは { $reported }）。
lecture-gain = 講義の例の情報利得を計算した結果が見つかりませんでした。
    .label = 講義の例：情報利得
    .hint = 分ける前のエントロピーから、分けたあとのエントロピーを件数で重み付けして引きます。
lecture-gain--wrong = 講義の例の情報利得は { $expected } ですが、その値が見当たりません（このセルでは { $reported }）。
lecture-tree = 講義の例のデータで学習した決定木が見つかりませんでした。
    .label = 講義の例：決定木
    .hint = 講義の例の表をダミー変数にして、fit に渡しましょう。
custom-check = { $message }
    .label = 課題独自の確認項目
    .hint = { $hint }
check-failed = 項目「{ $criterion }」を自動で確認できませんでした（{ $error }）。ノートブックの誤りではありません。
    .label = 確認項目の実行に失敗した
instructor-checks = 項目「{ $title }」は、提出後に先生が確認します。自己チェックでは確認できません。
    .label = 先生が確認する項目

## Not graded

not-submitted = 提出がありません。
    .label = 未提出
grader-error = 採点プログラムの側で問題が起き、採点できませんでした。ノートブックの誤りではありません。
    .label = 採点プログラムの問題
unreadable = ノートブックを読み込めませんでした。
    .label = 読み込めない
    .hint = Colab の「ファイル」→「ダウンロード」から .ipynb を保存し、そのファイルを提出してください。
unreadable--empty = ファイルの中身が空です。
unreadable--damaged = ファイルが途中で切れているか、壊れています。
unreadable--encoding = ファイルの文字コードが UTF-8 ではありません。エディタで保存し直したようです。
unreadable--not-notebook = このファイルはノートブックではありません。
unreadable--pdf = このファイルの中身は PDF で、ノートブックではありません。
unreadable--web-page = このファイルの中身はウェブページで、ノートブックではありません。
unreadable--too-large = ファイルの大きさが上限（{ $detail } MB）を超えています。
    .hint = とても大きな出力を消してから、保存し直してください。
unreadable--too-long = セルの数が上限（{ $detail } 個）を超えているか、コードが長すぎます。
    .hint = 課題に関係のないセルを消してから、保存し直してください。
unreadable--no-access = ファイルを開けませんでした（{ $detail }）。
unreadable--link = 提出物の外を指している可能性があるシンボリックリンクのため、読み込みませんでした。
unreadable--archive-broken = zip ファイルが壊れているか、パスワードで保護されています。
unreadable--archive-size = zip ファイルの中身が上限（{ $detail } MB）を超えているか、ファイルの数が多すぎます。
unreadable--archive-depth = zip ファイルの入れ子が上限（{ $detail } 重）を超えています。
unreadable--archive-path = zip ファイルの外を指す名前（{ $detail }）のため、読み込みませんでした。
unreadable--nothing = 提出フォルダが空です。
unreadable--only-pdf = 届いたのは PDF（{ $detail }）で、ノートブックがありません。
unreadable--only-script = 届いたのは Python のスクリプト（{ $detail }）で、ノートブックがありません。
unreadable--only-link = 届いたのは共有リンク（{ $detail }）だけで、ノートブックがありません。
unreadable--no-notebook = 届いたファイル（{ $detail }）の中にノートブックがありません。
