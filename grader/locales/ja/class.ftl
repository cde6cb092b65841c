### For the instructor: what a change would do to the class.

preview = 結果が変わる学生：{ $count } 人（上がる { $rise } 人、下がる { $fall } 人）。変わらない学生：{ $unchanged } 人。
    .nobody = 結果が変わる学生はいません。
    .absent = クラスにいない
    .held = 判断済みか書き出し済みの成績が下がります
    .doubt = 新たに要確認になります
    .comment = コメントが変わります
    .open = 確認待ち・未採点の点：{ $points }
    .nothing-stored = 何も保存していません。
reason-undo = { $at } の変更を元に戻す操作
