### For the instructor: what a run did, a student's history, and the term.

news-assignment = { $title }（ルーブリック { $rubric }）
news-new = { $count ->
        [0] 新しい提出はありませんでした。
       *[other] 新しい提出（{ $count } 人）：{ $students }
    }
news-changed = 成績が変わった学生（{ $count } 人）：{ $grades }
news-superseded = 次の学生には、このダウンロードより新しい提出がすでにあります：{ $students }。以前の提出を使う場合は、判断に attempt = 番号 と書いてください。
news-roster-changed = { $file } は、読み込んだあとで変更されています。今の内容を使うには --roster に指定してください。
news-rubric-copy = { $file } が見つからないため、成績簿に保存してある写しを使いました。
news-data-copy = 次のデータファイルが見つからないため、成績簿に保存してある写しを使いました：{ $files }。渡すのをやめるには --data を指定し直してください。
news-decisions-back = { $file } がないか空だったため、最後に適用した判断を書き戻しました。判断を取り消すには、その学生の表だけを削除してください。
news-read-only = { $folder } は読み取り専用のため、何も保存していません。成績を書き出したことも記録されません。
news-held = 判断済みか書き出し済みの成績に、承認待ちの変更があります（{ $count } 人）：
    .next = 未確定のため、書き出しません。grader review で 1 人ずつ選ぶか、次のコマンドで変更を承認してください：grader accept --results { $folder }
    .backup = 消えた判断は、このバックアップに残っています：{ $backup }
news-nothing-held = 承認待ちの変更はありません。そのほかの要確認は grader review で判断してください。
part =
    .within = { $change }（{ $parts }）
    .attempt = 提出回
    .late_penalty = 遅れの減点
    .kept_points = 成績維持のための加点
    .adjustment = 調整
accept =
    .changes = 判断済みか書き出し済みの成績が、次のように変わります（{ $count } 人）：
    .gone = クラスから削除
    .still-open = 次の学生にはほかにも要確認の事項があり、grader review で判断するまで確定しません：{ $students }
    .refused = 何も変更していません。この変更を認める場合は --yes を付けてください。
news-outdated = 次のファイルは更新できなかったので、使わないでください：{ $files }。Excel などで開いている場合は閉じて、同じコマンドをもう一度実行してください。ほかのファイルは最新です。
news-no-deadline = 前回と違って今回のルーブリックには締切がないため、遅れの減点はなくなりました。

history =
    .unsettled = 未確定：{ $why }
    .attempts = 提出
    .changes = 履歴
    .only = 成績に使用
    .latest = 最後の提出を使用
    .best = 最高点を使用
    .unordered = 順番が不明のため最高点を使用
    .picked = 判断で指定
    .run = 取り込んだ実行（run）：{ $run }、バージョン { $version }
    .handed-in = 提出時刻 { $time }
    .why = 理由：{ $reasons }
    .who = 実行者 { $by }、grader { $grader }、ルーブリック { $rubric }
    .counted = { $student } の 提出 { $number } 番：{ $file }
    .decision = 判断：
    .held = 承認待ちの変更：{ $change }
    .everyone = 全員への点数：
    .overruled = 減点を取り消し
    .checked = 手動で確認済み
reason-first = 最初の採点
reason-imported = 以前のバージョンの結果を引き継ぎ
reason-attempts = 提出の追加・削除
reason-decision = 判断の変更
reason-everyone = クラス一括の判断の変更
reason-rubric = ルーブリックの変更
reason-conditions = データ・制限・ライブラリの変更
reason-grader = 採点プログラムの更新
reason-time = 提出時刻または締切の変更
reason-id = 学生の ID の変更
reason-rerun = 再採点
reason-accepted = 成績の変更を承認

term = 学期の成績
    .assignment = 課題
    .out-of = 満点
    .total = 合計
    .search = 学籍番号・氏名で検索
    .about = 未提出は 0 点として合計します。免除された課題は、その学生の満点から除きます。未確定の成績がある間は合計を出しません。読み込めなかった提出も未確定です。
    .pending = 合計が未確定の学生（{ $count } 人）：{ $students }
    .by-name = 氏名だけで同じ人と判断した学生（{ $count } 人）：{ $students }
    .incomplete = 一部の課題に記録がなく、未提出として扱った学生（{ $count } 人）：{ $students }。同じ人が 2 行に分かれている場合は、どの課題も同じ名簿で採点してください。

sheet =
    .out-of = 成績は { $points } 点満点に換算しています。
    .unscaled = シートに満点が書かれていないため、ルーブリックの点数をそのまま記入します。換算するには満点を指定してください。
    .moodle-option = Moodle にすでに評定やフィードバックファイルがある場合は、アップロードのときに「スプレッドシートより最近にMoodle内のレコードが修正されている場合、更新を許可します」にチェックを入れてください。入れないと、その学生が取り込まれないことがあります。
    .zeros = Moodle は 0 点を取り込まないことがあります。次の学生を確認し、必要なら手で入力してください：
    .moodle-encoding = Moodle にアップロードするときは、「エンコーディング」を { $encoding } にしてください。
    .moodle-separator = Moodle にアップロードするときは、「セパレータ」を{ $separator ->
        [tab] タブ
       *[semicolon] セミコロン
    }にしてください。
    .now-utf-8 = 元のシートの文字コードでは表せない文字があるため、UTF-8 で保存しました。アップロードのときも UTF-8 を選んでください。
    .canvas = Canvas はすべてのセルを変更として取り込むため、成績を記入した学生の、この課題の列だけを書き出しています。
    .unscaled-by-hand = 満点は --out-of で指定します。
    .not-from-moodle = Moodle のワークシートですが、この課題の提出物は Moodle からダウンロードしたものではありません。この課題のワークシートかどうか、確かめてください。
left-out =
    .unknown = 採点結果にいません
    .renumbered = 採点結果では参加者番号が違います
    .several = { $student } に当てはまる行が複数あります
    .unlisted = シートにいません
    .locked = Moodle で評定がロックまたは上書きされているため、取り込まれません
    .excused-in-canvas = Canvas で免除（EX）になっています。成績を入れるには、先に EX を消してください
    .doubt = 要確認：{ $doubts }
    .unaccepted = 承認待ちの変更：{ $change }
    .pending = { $points } 点分が確認待ちです（{ $criteria }）
    .unmarked = { $points } 点分が未採点です（{ $criteria }）
    .resubmitted = 再提出があり、{ $number } 回目の提出が成績の対象になりました
    .resubmitted-after-a-decision = 判断のあとで再提出がありました
