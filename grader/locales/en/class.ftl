### For the instructor: what a change would do to the class.

preview = Results that would change: { $count } (higher: { $rise }, lower: { $fall }). Unchanged: { $unchanged }.
    .nobody = Nobody's result would change.
    .absent = not in the class
    .held = lowers a decided or exported grade
    .doubt = new doubt
    .comment = the comments change
    .open = points pending or to mark: { $points }
    .nothing-stored = Nothing was stored.
reason-undo = an undo of the change of { $at }
