### Errors, warnings and progress on the pages. Each attribute is the id of a `Message` in the source.
### They name no command-line option and no path. A `reason-` is part of another message.

problem =
    .file-missing = { $file } が見つかりません。もう一度アップロードしてください。
    .file-unreadable = { $file } を開けませんでした（{ $reason }）。ほかのアプリで開いていれば閉じるか、もう一度アップロードしてください。
    .folder-not-empty = フォルダ「{ $folder }」にはすでにファイルがあるため、何も書き込んでいません。別の名前にするか、そのフォルダを移動してください。
    .read-only = フォルダ「{ $folder }」は読み取り専用のため、保存できません。書き込める場所にコピーして、そのコピーを開いてください。
    .full-disk = ディスクの空き容量が足りません。成績は失われていません。空きを作ってから、同じ操作をやり直してください。
    .no-sandbox = このコンピュータではノートブックを隔離して実行できず、あなたのファイルが読まれたり書き換えられたりするおそれがあるため、何も実行していません。{ $system ->
            [linux] 採点ツールを導入した人に、サンドボックスの設定の確認を依頼してください。
           *[other] 隔離には Linux が必要です。採点ツールを導入した人に、Windows なら WSL2、Mac なら Docker での設定を依頼してください。
        }
    .cannot-run = このコンピュータでノートブックを起動できませんでした（{ $reason }）。ノートブックの誤りではありません。ほかのアプリを閉じてから、やり直してください。
    .gradebook-damaged = この課題の成績簿が{ $how ->
            [gone] 見つかりません
            [empty] 空になっています
           *[damaged] 壊れています
        }。最新のバックアップは { $at } のものです。その時点に戻すには、課題のフォルダの「backups」にある { $backup } を課題のフォルダにコピーし、名前を gradebook.sqlite に変えてから、このページを開き直してください。
    .gradebook-no-backup = この課題の成績簿が{ $how ->
            [gone] 見つかりません
            [empty] 空になっています
           *[damaged] 壊れています
        }。バックアップもありません。gradebook.sqlite の控えがあれば、課題のフォルダに戻してください。控えがない場合は、その名前のファイルをフォルダの外に移すと、最後の採点結果から成績だけを復元します（ノートブックと履歴は戻りません）。
    .gradebook-newer = この課題は、より新しいバージョンの採点ツールで保存されています。採点ツールを導入した人に、更新を依頼してください。
    .sheet-too-large = { $file } の大きさが上限（{ $most } MB）を超えています。ファイルが正しいか確かめるか、不要なシートや画像を削除してください。
    .sheet-not-xlsx = { $file } を Excel ファイルとして読み込めません。壊れているか、zip など別の種類のファイルです。表を .xlsx か CSV で保存して、アップロードしてください。
    .sheet-invalid-csv = { $file } を CSV として読み込めません。余分な引用符（"）があるか、別の種類のファイルのようです。Excel で開いて保存し直してから、アップロードしてください。
    .sheet-protected = { $file } は壊れているか、パスワードで保護されています。パスワードなしの .xlsx か CSV で保存し直して、アップロードしてください。
    .roster-no-header = { $file } に学籍番号の列が見つかりません。その列の先頭に「学籍番号」や「Student ID」などの見出しを付けて、もう一度アップロードしてください。
    .roster-empty = { $file } には、見出しの下に学生が 1 人もいません。1 行に 1 人ずつ書いたファイルをアップロードしてください。
    .roster-id-twice = { $file } の { $first } 行目と { $second } 行目で、別の学生に同じ学籍番号（{ $student }）が付いています。どちらかを直して、もう一度アップロードしてください。
    .roster-encoding = { $file } の { $row } 行目の氏名が文字化けするおそれがあります。「CSV UTF-8」か .xlsx で保存し直して、もう一度アップロードしてください。
    .roster-no-id = { $file } の { $row } 行目（{ $name }）に学籍番号がありません。記入するか行を削除して、もう一度アップロードしてください。
    .download-empty = { $files } の中に提出物が見つかりません。LMS でこの課題の提出物を一括ダウンロードし、その zip をそのままアップロードしてください。
    .download-damaged = { $file } を開けません。壊れているか、ダウンロードが途中で止まったようです。LMS から提出物をダウンロードし直して、アップロードしてください。
    .download-too-large = { $file } は、展開後の大きさが上限（{ $most } MB）を超えているか、ファイルの数が多すぎます。提出物を何回かに分けてダウンロードし、順にアップロードしてください。
    .download-is-output = { $file } は採点ツールが作ったもので、提出物ではありません。LMS からダウンロードした提出物をアップロードしてください。
    .another-assignment = この課題はルーブリック「{ $before }」で採点されていますが、今回の「{ $now }」は別の課題のもののようです。{ $why }何も変更していません。別の課題であれば、新しい課題を作成してください。ルーブリックを修正しただけであれば、同じ課題として続けられます。
    .reason-differs = 違っているのは、{ $differences }です。
    .reason-new-work = 名前が変わっているうえ、クラスの大半から新しいノートブックが届いています。
    .difference = { $what ->
            [number] 回や章の番号
            [name] 名前
            [notebook-name] ノートブックの名前
            [data] データ
            [target] 目的変数
            [name-and-deadline] 名前と締切
            [title-and-deadline] タイトルと締切
           *[requirements] モデルの条件
        }
    .warning-renumbered = { $count } 人の学生（{ $students }）の Moodle の参加者番号が、これまでと違います。参加者番号は課題ごとに変わるため、別の課題のファイルかもしれません。この課題のもので間違いない場合だけ、続けてください。
    .warning-named-otherwise = ノートブック { $total } 件のうち { $count } 件に、{ $notebook } とは別の課題の名前が付いています。ダウンロードした提出物がこの課題のもので間違いない場合だけ、続けてください。
    .warning-lowered = これらのノートブックを取り込むと、{ $total } 人中 { $count } 人の成績が下がります（{ $students }）。別の課題のものか、採点済みのものより古い提出物かもしれません。ダウンロードした提出物に間違いがない場合だけ、続けてください。
    .warning-reassigned = 次の学籍番号が、これまでとは別の学生のものになります：{ $students }。すでに判断や書き出し済みの成績があり、別の学生に引き継がれるおそれがあります。名簿を確かめ、間違いがない場合だけ続けてください。
    .data-too-large = データファイルの合計が上限（{ $most } MB）を超えています。最も大きいのは { $file } です。ノートブックに必要なものだけをアップロードしてください。
    .data-private = { $file } は名簿・提出物・模範解答などの非公開のファイルのため、ノートブックには渡せません。データから外してください。
    .table-too-large = { $file } の大きさが表の上限（{ $most } MB）を超えています。行か列を減らしてアップロードしてください。
    .table-too-many-values = { $file } は値の数が多すぎます。{ $columns } 列の表は { $rows } 行までです。行か列を減らしてアップロードしてください。
    .table-excel-too-large = { $file } は Excel ファイルとしては大きすぎます。CSV で保存してアップロードしてください。
    .table-missing = このルーブリックにはデータファイル { $file } が必要ですが、同梱されていません。データとしてアップロードしてください。{ $source }
    .table-unfit = { $file } がこのルーブリックと合いません。{ $reason }この課題のデータかどうか、書き換わっていないかを確かめて、もう一度アップロードしてください。
    .reason-no-header = 見出しが 1 行あり、その下に列のそろったデータが並んでいる必要があります。
    .reason-no-column = 列「{ $column }」がありません。
    .reason-no-value = 列「{ $column }」に値「{ $value }」がありません。
    .reason-word-among-numbers = 数値の列「{ $column }」に「{ $value }」が混じっています。
    .reason-two-spellings = 列「{ $column }」で、同じ値が「{ $one }」と「{ $other }」の 2 通りに書かれています。
    .reason-not-a-number = 列「{ $column }」は数値のはずですが、データの { $row } 行目が「{ $value }」です。
    .reason-target-word = 目的変数は数値のはずですが、「{ $value }」が含まれています。
    .reason-target-value = 目的変数の値「{ $value }」が、ルーブリックのどのクラスに当たるか決まりません。
    .reason-target-classes = 列「{ $column }」には 2〜{ $most } 種類のクラスが、空欄なく入っている必要があります。
    .reason-target-constant = 列「{ $column }」の値がすべての行で同じです。
    .toml-encoding = { $file } が文字化けするおそれがあります。テキストエディタで開き、UTF-8 で保存し直してください。
    .toml-syntax = { $file } の { $line } 行目の書き方に誤りがあります（{ $reason }）。テキストエディタで直してください。全角の記号や空白が混じっていないか、日本語のキーが半角の引用符で囲まれているか（"性別"）を確かめてください。
    .toml-key = { $file } の設定「{ $key }」に誤りがあります（{ $reason }）。直してから、やり直してください。{ $more ->
            [0] {""}
           *[other] ほかにも { $more } か所に誤りがあります。
        }
    .toml-invalid = { $file } の設定に誤りがあります（{ $reason }）。直してから、やり直してください。
    .reason-unknown-key = この名前の設定はありません
    .reason-no-points = 配点の合計が 0 点です
    .reason-pass-mark = 合格点が満点（{ $most } 点）を超えています
    .reason-level = { $level } 点の段階がありますが、この項目の配点は { $most } 点です
    .rubric-file-missing = ルーブリックに必要な { $file } が見つかりません。元の場所に戻すか、模範解答からルーブリックを作り直してください。
    .everyone = 全員
    .decision-too-many-points = 項目「{ $criterion }」に { $points } 点を付けた判断（{ $student }）がありますが、ルーブリックの配点は { $most } 点です。配点を元に戻すか、先にその判断の点数を下げてください。
    .decision-no-criterion = 項目「{ $criterion }」についての判断（{ $student }）がありますが、ルーブリックにその項目がありません。前のルーブリックに戻すか、{ $file } の項目名を直してください。
    .decision-twice = { $file } に、学生 { $student } の判断が 2 か所あります。テキストエディタで 1 つにまとめてください。
    .solution-unreadable = 模範解答 { $file } を読み込めません。{ $reason }ノートブックを .ipynb で保存して（Colab では「ファイル」→「ダウンロード」）、アップロードしてください。
    .solution-cell-fails = 模範解答のセル { $cell } でエラーが起きました（{ $error }）。修正し、上から順に最後まで実行できることを確かめてから、もう一度アップロードしてください。
    .solution-stops = 模範解答のセル { $cell } を最後まで実行できませんでした。{ $finding }修正して、もう一度アップロードしてください。
    .solution-limit = 模範解答のセル { $cell } で、{ $limit ->
            [out-of-memory] メモリの使用量
            [process-limit] プロセスの数
            [disk-limit] ファイルの書き込み量
           *[timeout] 実行時間
        }が上限を超えました。データや探索の範囲を減らすなどして処理を軽くし、もう一度アップロードしてください。
    .solution-needs-file = 模範解答のセル { $cell } が読み込む { $file } が、データの中にありません。このファイルをデータとして、模範解答と一緒にアップロードしてください。
    .solution-needs-download = 模範解答のセル { $cell } は { $address } を取得しますが、ノートブックはインターネットに接続せずに実行します。このファイルを手元にダウンロードし、同じ名前のままデータとして、模範解答と一緒にアップロードしてください。
    .solution-needs-saved-table = 模範解答のセル { $cell } はデータをダウンロードしますが、ノートブックはインターネットに接続せずに実行します。Colab で { $code }.to_csv("{ $file }", index=False) を実行し、できたファイルをデータとして、模範解答と一緒にアップロードしてください。
    .solution-needs-package = 模範解答のセル { $cell } に必要なパッケージ { $name } が入っていません。採点ツールを導入した人に追加を依頼するか、模範解答でこのパッケージを使わないようにしてください。
    .solution-too-many-rows = 模範解答のセル { $cell } はモデルに { $rows } 行を渡していますが、採点できるのは { $most } 行までです。行を減らして、もう一度アップロードしてください。
    .solution-trivial-model = 模範解答のセル { $cell } の { $model } は、どの行にも同じ答えを返します。データと設定を見直して、もう一度アップロードしてください。
    .solution-target-leak = 模範解答のセル { $cell } のモデルは、特徴量に目的変数を含んでいます。特徴量から外して、もう一度アップロードしてください。
    .solution-nothing-to-check = { $file } には採点できる内容がありません。モデルの学習も、データから計算した結果の表示・描画・保存も見つかりませんでした。それぞれの答えを print かセルの最後の行で表示して、もう一度アップロードしてください。
    .solution-fails-rubric = 模範解答そのものが満点にならないため、ルーブリックを作成していません。{ $cell ->
            [0] { $finding }
           *[other] セル { $cell }：{ $finding }
        }模範解答を修正して、もう一度アップロードしてください。
    .solution-model-invalid = 模範解答のモデルがデータを正しく学習していると確認できないため、ルーブリックを作成していません。特徴量と目的変数を見直して、もう一度アップロードしてください。
    .solution-missing = ルーブリックの模範解答が見つかりません。模範解答からルーブリックを作り直してください。
    .solution-no-answer = 模範解答から「{ $criterion }」の答え（{ $line }）が得られないため、採点できません。模範解答やデータを変更した場合は、模範解答からルーブリックを作り直してください。
    .solution-fails-now = 模範解答から「{ $criterion }」の答えが得られないため、採点できません。セル { $cell } でエラーが起きています（{ $error }）。必要なデータがすべてアップロードされているか確かめるか、修正した模範解答からルーブリックを作り直してください。
    .solution-no-model = 模範解答 { $file } から、ルーブリックが求めるモデルが得られないため、採点できません。正しいデータがアップロードされているか確かめるか、模範解答からルーブリックを作り直してください。
    .free-unknown = 「{ $choice }」は学生の自由にできません。自由にできるのは、乱数のシード、モデル、使う列です。
    .free-no-question = 模範解答に問題「{ $question }」がありません。{ $count ->
            [0] 番号の付いた問題がないため、課題全体について指定してください。
           *[other] 次の中から選んでください：{ $questions }
        }
    .pass-score-invalid = 合格ラインには、評価指標と数値（例：accuracy と 0.75）を指定してください。使える評価指標：{ $metrics }
    .pass-score-needs-truth = 合格ラインは予測ファイルの採点に使うため、非公開の正解ラベルが必要です。正解ラベルもアップロードするか、合格ラインを空欄にしてください。
    .pass-score-not-reached = 模範解答の { $written } は { $metric } が { $score } で、合格ライン（{ $least }）に届きません。合格ラインを緩めるか、模範解答を改善してください。
    .pass-score-unsuited = 模範解答の { $written } の値からは { $metric } を計算できません。合格ラインに別の評価指標を選んでください。
    .truth-no-file = 非公開の正解ラベルは予測の CSV ファイルの採点に使いますが、模範解答は CSV を書き出していません。予測を to_csv で保存するか、正解ラベルを外してください。
    .truth-among-data = { $file } には非公開の正解ラベルが入っているため、ノートブックには渡せません。データから外し、模範解答からもこのファイルを使う行を削除してください。
    .truth-columns = 正解ラベル { $file } には、模範解答の { $written } と同じ列（{ $wanted }）が必要です。最初の列が ID、最後の列がラベルになるように見出しをそろえて、もう一度アップロードしてください。
    .truth-id-twice = 正解ラベル { $file } に、同じ { $column } の行が複数あります。1 行ずつにして、もう一度アップロードしてください。
    .truth-lacks-rows = { $file } には、模範解答の { $written } のうち { $count } 行分（{ $column } が { $example } の行など）の正解ラベルがありません。すべての行のラベルをアップロードしてください。
    .truth-other-labels = { $file } のラベルは { $labels } ですが、模範解答の { $written } では { $own } です。表記をそろえて、もう一度アップロードしてください。
    .kit-holds-answers = { $file } には模範解答か非公開の正解ラベルが入っており、学生全員に渡ってしまうため、自己チェック用キットを作成していません。データから外してください。
    .kit-holds-check = { $file } には項目「{ $criterion }」の非公開の採点コードが入っており、学生全員に渡ってしまうため、自己チェック用キットを作成していません。ルーブリックの作成者に、そのコードを別のファイルに分けるよう依頼してください。
    .kit-lists-students = { $file } は学生の一覧のようで、学生全員に渡ってしまうため、自己チェック用キットを作成していません。非公開のファイルであれば、それを除いてルーブリックを作り直してください。課題で使うデータであれば、課題のデータとしてもアップロードしてください。
    .step-running = 模範解答を実行しています…
    .step-fewer-rows = 偶然の一致を見分けるため、行を減らして試しています…
    .step-other-rows = 別の行でも試しています…
    .step-grading = 作成したルーブリックで模範解答を採点しています…
    .account-not-checked = 次の内容は自動では採点しません。必要であれば手動で採点してください。
    .account-not-checked-answer = セル { $cell } の結果（比較できないため）：{ $line }
    .account-not-checked-question = 「{ $title }」（模範解答が何も表示・作成していないため）
    .account-not-checked-not-run = { $cell ->
            [0] 実行できなかった部分
           *[other] セル { $cell } の実行できなかった部分
        }：{ $finding }
    .account-not-checked-own-model = 模範解答のモデルの中身。どのモデルも、テストデータに対する予測で採点します。
    .account-not-checked-inside = { $model } が学習した中身。データ、設定、予測、図は確認します。
    .account-not-checked-columns = 模範解答が自分で作った列の値：{ $columns }
    .account-not-checked-other-models = 別のデータや別の種類の問題のモデル（セル { $cells }）
    .account-not-checked-random = 模範解答はシードを固定せずに乱数を使っています。その乱数でデータを作っている場合、学生のデータを認識できません。
    .account-not-checked-text = テキストセルの説明。自作のアルゴリズムのうち認識できないものは、要確認になります。
    .account-not-charged = 次の点は模範解答にも当てはまるため、学生も減点しません。
    .account-not-charged-finding = { $cell ->
            [0] { $finding }
           *[other] セル { $cell }：{ $finding }
        }
    .account-not-asked = 次の項目は模範解答の文章で求められていないため、0 点にしてあります。必須にするには配点を付けてください。
    .account-not-asked-step = { $title }（セル { $cell }）
    .account-hidden-labels = 非公開の正解ラベルで測ると、模範解答の { $written } の { $metric } は { $score } です。合格ラインは { $least } です。
    .account-hidden-labels-too-easy = { $result }すべての行に同じ値を答えても { $guessing } で合格してしまいます。合格ラインの引き上げを検討してください。
    .name-in-use = 課題のフォルダに、grader が作ったものではない「{ $file }」があります。採点すると上書きされるため、別の場所に移してからやり直してください。
    .graded-by-an-earlier-version = このフォルダは、ルーブリックを記録しない以前のバージョンで採点されています。一度コマンドラインから、ルーブリックを指定して採点してください。
    .roster-without-ids = { $file } には、課題ごとに変わる Moodle の参加者番号しかありません。名簿には、学籍番号かメールアドレスのある一覧を使ってください。このシートは、その課題の提出物と一緒に入れられます。
    .hand-in-gone = その提出は、もう成績簿にありません。
    .not-on-the-roster = 「{ $student }」は名簿にいないため、変更していません。一覧から選ぶか、先に名簿に追加してください。
    .rubric-gone = ルーブリックのファイルが見つかりません：{ $file }。成績はそのままです。表示や変更をするには、ファイルを元の場所に戻してください。
    .rubric-edited-meanwhile = 保存していません。ページを開いたあとでルーブリックが変更されました。今の内容を確認してから、もう一度変更してください。
    .solution-fails-the-edit = 保存していません。この変更では、模範解答が満点になりません。
    .take-back-lowers = 取り消すと、判断済みか書き出し済みの成績が下がるか、なくなります：{ $changes }
    .grader-failed = grader でエラーが起きました。成績は変わっていません。インストールした人に次の内容を伝えてください：{ $error }
    .step-waiting = ほかの課題の採点が終わるのを待っています…
    .step-reading = 提出物とルーブリックを読み込んでいます…
    .step-saving = 結果をまとめています…
    .step-trying = ノートブックを実行して採点しています…
    .step-kit = キットをまとめています…
    .warning-nothing-done = この { $total } 件のノートブックのうち { $count } 件には、この課題の内容がほとんどありません。別の課題の提出物ではありませんか？
