### For the instructor.

overview = クラスの概要
    .students = 学生
    .graded = 採点済み
    .mean = 平均点
    .final-mean = 確定した人の平均点
    .median = 中央値
    .none = ありません。
status-graded = 採点済み
status-pending = 保留あり
status-unreadable = 読み込めない
status-missing = 未提出
status-error = 採点エラー
status-excused = 免除
queue = 要確認
    .worked = 保存された出力では、このセルは最後まで実行できています。
    .about = 確認が済んだら decisions.toml に reviewed = true や点数を書き、もう一度採点してください。
distribution = 得点の分布
    .pending = 保留のある { $count } 人は含めていません。
mistakes = 多かった間違い
    .free = 減点なし
people = { $count } 人
trees = クラスの決定木
    .about = データの分け方が同じ木をまとめています。全部で { $count } 種類です。
    .others = 人数の少ない { $count } 種類を見る
    .more = まれな { $count } 種類は省略しました。
copies = 提出物の共通点
    .about = 別々に作ったノートブックでは普通は一致しない情報です。点数には影響せず、不正の証明でもありません。クラスの多くに共通するものは除いています。セル番号は 1 人目のものです。
table = 全員の結果
    .search = 学籍番号・氏名・指摘で検索
    .student = 学生
    .name = 氏名
    .status = 状態
    .score = 得点
    .automatic = 自動採点
    .tree = 決定木
    .findings = 指摘
    .file = 採点したファイル
    .late = 遅延
    .attempt = { $count } 件中の { $number } 番：{ $why }
    .note = メモ：{ $note }
copy-cell-id = { $count } 個のセルで、Colab のセル ID が同じです（セル { $cells }）。
copy-output-id = { $count } 個のセルで、出力の ID が同じです（セル { $cells }）。
copy-run-time = { $count } 個のセルで、実行時刻がミリ秒まで同じです（セル { $cells }）。
copy-author = ノートブックの作成者タグが同じです。
copy-account = 同じアカウントで実行されたセルがあります。
copy-origin = 同じファイルからコピーされています。
copy-comment = ほかの学生にはほとんどないコメントが { $count } 個一致します：{ $quotes }
notice-unidentified = ファイル名から学生を特定できません。
    .label = 学生を特定できない
notice-unlisted = 名簿に見つかりません。
    .label = 名簿にない
notice-shared-id = 同じ ID の提出がほかにもあります。別々に採点しました。
notice-same-name = 同じ名前のファイルが複数のダウンロードにあったため、1 人の再提出として扱いました：{ $files }。別人の場合は grader forget で消し、片方の名前を変えてください。
notice-too-many-notebooks = ノートブックが多すぎるため、一部は採点していません：{ $files }
notice-attempt-unchecked = 次の提出は最後まで採点できていません。成績にしたものより良い可能性があります：{ $files }
notice-earlier-attempt-scored = 成績にする提出には点数がありませんが、別の提出にはあります。そちらを使う場合は attempt = { $attempt } と書いてください。
notice-no-such-attempt = 判断では { $attempt } 番の提出を選んでいますが、この学生の提出は次の番号だけです：{ $numbers }
notice-attempt-since-pick = { $attempt } 件目を選んだあとで、新しい提出がありました。選び直すか、そのままでよければ判断を書き換えて更新してください。
notice-decision-about-another = 判断の対象とは別の提出が成績になっているため、点数・確認・取り消しは適用していません。成績にする提出を attempt = 番号 で指定してください（番号は grader history で確認できます）。
notice-went-back = 以前のノートブックに戻して提出し直したものとして扱いました。古いダウンロードを指定しただけの場合は、attempt = 番号 で正しい提出を選んでください。
notice-early-extension = extension が締切より前の日時のため、効果がありません。
notice-nothing-to-overrule = 取り消すよう指定された { $typed } は、このノートブックの指摘にありません。指摘は次のとおりです：{ $findings }
notice-not-regraded = ノートブックが保存されていないため、今のルーブリックとは違う配点のままです。元のダウンロードをもう一度採点してください。
notice-refused = 読み込まなかったファイルがあります：{ $files }
notice-changed = 判断を記入したあとでノートブックが変わりました。不要になった判断は消し、そのまま使う場合は notebook = "{ $version }" を追記してください。
    .label = 判断のあとで変更
notice-pending = 確定するまで、成績は export されません。点数を記入すると確定します。reviewed = true とだけ書いた場合は、{ $outcome ->
        [given] 保留の { $given } 点が得点になります
        [lost] { $lost } 点の減点が確定します
       *[both] { $given } 点が得点になり、{ $lost } 点の減点が確定します
    }（遅れの減点は別です）。
notice-new-doubts = 確認のあとで、別の点が保留になりました（{ $doubts }）。点数を記入するか、この学生の判断（note 以外）を書き換えて更新してください。
notice-awaits-points = 手動で採点する項目が残っています：{ $criteria }
notice-incomplete-decision = 自動採点の結果がないため、すべての項目に点数が必要です。不足：{ $criteria }
notice-time-unclear = 提出時刻（{ $time }）から期限内かどうかを判断できません。減点していません。
notice-time-untied = シートの提出時刻（{ $time }）は締切後ですが、どの提出のものか決められないため減点していません。新しい提出がまだダウンロードされていない可能性があります。減点する場合は adjustment を使ってください。
notice-time-borrowed = シートの提出時刻（{ $time }）が前の提出と同じです。シートが古い場合は、ダウンロードし直して --roster に指定してください。
notice-time-unknown = この提出の時刻が分からないため、遅延の減点をしていません。最新のシートを --roster に指定してください。
notice-days-unknown = 遅延の印はありますが日数が分からないため、1 日として計算しました。
notice-error = 採点プログラムのエラー：{ $error }
note-ignored = どの学生のものでもないファイルが { $count } 件あります：{ $files }
note-missing-here = 学生が使っていて、このマシンにないものがあります（減点はしていません）：{ $names }
note-withheld = データフォルダにある次のファイルは、ノートブックが読もうとしましたが渡していません：{ $files }。学生に見せてよいものは --data で個別に指定してください。
note-unknown-decisions = 判断ファイルに、クラスにいない学生が書かれています：{ $students }
note-no-times = { $count } 人は提出時刻が分からないため、遅延の減点をしていません。
note-imported = フォルダに gradebook.sqlite がなかったため、{ $count } 人の成績は results.json から引き継ぎました（ノートブックと履歴はありません）。再採点できるよう、元のダウンロードをもう一度採点してください。
data-offered = ノートブックから読めるファイル：
data-withheld = データフォルダのほかのファイル（{ $count } 件）は、データではないか学生の一覧の可能性があるため、渡していません。必要なものは --data で 1 つずつ指定してください。
