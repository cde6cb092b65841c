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
news-decisions-gone = { $file } が見つからないため、判断は適用されなくなりました。以前の判断は grader history で確認できます。
news-outdated = 次のファイルは更新できなかったので、使わないでください：{ $files }。Excel などで開いている場合は閉じて、同じコマンドをもう一度実行してください。ほかのファイルは最新です。
news-no-deadline = 前回と違って今回のルーブリックには締切がないため、遅れの減点はなくなりました。

history =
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
    .everyone = 全員への点数：
    .overruled = 取り消し
    .checked = 手動で確認済み
reason-first = 最初の採点
reason-imported = 以前のバージョンの結果を引き継ぎ
reason-attempts = 提出の追加・削除
reason-decision = 判断の変更
reason-everyone = 全員への点数の変更
reason-rubric = ルーブリックの変更
reason-conditions = データ・制限・ライブラリの変更
reason-grader = 採点プログラムの更新
reason-time = 提出時刻または締切の変更
reason-id = 学生の ID の変更
reason-rerun = 再採点

term = 学期の成績
    .assignment = 課題
    .out-of = 満点
    .total = 合計
    .search = 学籍番号・氏名で検索
    .about = 未提出は 0 点として合計します。免除された課題は、その学生の満点から除きます。保留が残っている間は合計を出しません。読み込めなかった提出も保留です。
    .pending = 合計が未確定の学生（{ $count } 人）：{ $students }
    .by-name = 氏名だけで同じ人と判断した学生（{ $count } 人）：{ $students }
    .incomplete = 一部の課題に記録がなく、未提出として扱った学生（{ $count } 人）：{ $students }。同じ人が 2 行に分かれている場合は、どの課題も同じ名簿で採点してください。

sheet =
    .out-of = 成績は { $points } 点満点に換算しています。
    .unscaled = シートに満点が書かれていないため、ルーブリックの点数をそのまま記入します。換算するには満点を指定してください（--out-of）。
    .moodle-option = Moodle にすでに評定やフィードバックファイルがある場合は、アップロードのときに「スプレッドシートより最近にMoodle内のレコードが修正されている場合、更新を許可します」にチェックを入れてください。入れないと、その学生が取り込まれないことがあります。
    .zeros = Moodle は 0 点を取り込まないことがあります。次の学生を確認し、必要なら手で入力してください：
left-out =
    .unknown = 採点結果にいません
    .renumbered = 採点結果では参加者番号が違います
    .several = { $student } に当てはまる行が複数あります
    .unlisted = シートにいません
    .pending = { $points } 点が保留です（{ $criteria }）
