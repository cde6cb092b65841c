### For the instructor: what a run did, a student's history, and the term.

news-assignment = { $title } (rubric { $rubric })
news-new = { $count ->
        [0] Nothing new was handed in.
       *[other] Students with new work ({ $count }): { $students }
    }
news-changed = Grades that changed ({ $count }): { $grades }
news-superseded = For these students the gradebook has a later attempt than this download: { $students }. To count an earlier one, pick it with attempt = N in a decision.
news-roster-changed = { $file } has changed since it was read. To use it as it is now, pass it as --roster.
news-rubric-copy = { $file } is gone, so the gradebook's copy was used.
news-data-copy = These data files are gone, so the gradebook's copies were used: { $files }. To stop offering them, give --data anew.
news-decisions-back = { $file } was missing or blank, so it now holds the decisions that were last applied. To drop a decision, delete only its table.
news-read-only = { $folder } is read-only, so nothing is stored in it, not even that these grades were exported.
news-held = Held changes, to grades that were decided or exported ({ $count }):
    .next = They are not final and not exported. Keep or accept each in grader review, or run: grader accept --results { $folder }
    .backup = This backup has the decisions as they were: { $backup }
news-nothing-held = They have no held change. Other doubts are decided in grader review.
part =
    .within = { $change } ({ $parts })
    .attempt = attempt
    .late_penalty = late penalty
    .kept_points = kept points
    .adjustment = adjustment
accept =
    .changes = Grades that were decided or exported, and what they would become ({ $count }):
    .gone = removed from the class
    .still-open = These have other doubts, and are not final until you decide those in grader review: { $students }
    .refused = Nothing was changed. To accept these, add --yes.
news-outdated = Not updated, so do not use: { $files }. Close them in Excel or wherever they are open, and run this command again. All else is up to date.
news-no-deadline = This rubric has no deadline, unlike the last one, so no late penalty applies any more.

history =
    .unsettled = Not final: { $why }
    .attempts = Attempts
    .changes = History
    .only = counts
    .latest = the latest counts
    .best = the best counts
    .unordered = order unknown, the best counts
    .picked = picked by your decision
    .run = from run { $run }, version { $version }
    .handed-in = handed in { $time }
    .why = Why: { $reasons }
    .who = By { $by }, with grader { $grader } and rubric { $rubric }
    .counted = Attempt { $number } of { $student }: { $file }
    .decision = Decision:
    .held = Held change: { $change }
    .everyone = Points for everyone:
    .overruled = waived
    .checked = checked by hand
reason-first = first graded
reason-imported = taken over from results without a gradebook
reason-attempts = the attempts changed
reason-decision = the decision changed
reason-everyone = a decision for everyone changed
reason-rubric = the rubric changed
reason-conditions = the data, limits or libraries changed
reason-grader = the grader changed
reason-time = a submission time or due date changed
reason-id = the student's id changed
reason-rerun = graded again
reason-accepted = the change was accepted

term = The term's grades
    .assignment = Assignment
    .out-of = Out of
    .total = Total
    .search = Search by id or name
    .about = Missing work counts as 0. An excused assignment is left out of the student's maximum. While any grade is not final there is no total yet; work that could not be read is not final.
    .pending = Total not final ({ $count }): { $students }
    .by-name = Joined by name alone ({ $count }): { $students }
    .incomplete = Unknown to some assignment, which counts as missing ({ $count }): { $students }. If one person has two rows, grade each assignment with the same roster.

sheet =
    .out-of = Grades are out of { $points }.
    .unscaled = The sheet states no maximum, so grades are the rubric's points. Give one to scale them.
    .moodle-option = If these students have grades or feedback files in Moodle already, tick this when you upload, or Moodle may skip them: "Allow updating records that have been modified more recently in Moodle than in the spreadsheet" (スプレッドシートより最近にMoodle内のレコードが修正されている場合、更新を許可します).
    .zeros = Moodle may drop a grade of 0. Check these, and enter them by hand if so:
    .moodle-encoding = When you upload it to Moodle, set Encoding to { $encoding }.
    .moodle-separator = When you upload it to Moodle, set Separator to { $separator }.
    .now-utf-8 = The sheet's encoding lacks some characters of the feedback, so the copy is in UTF-8. Choose that when you upload it.
    .canvas = Canvas takes every cell as a change, so the copy has only the students who got a grade, and no other assignment.
    .unscaled-by-hand = The option for the maximum is --out-of.
    .not-from-moodle = This is a Moodle worksheet, but these notebooks did not come from Moodle. Make sure that it is this assignment's worksheet.
left-out =
    .unknown = not in the results
    .renumbered = has another participant number in the results
    .several = several rows fit { $student }
    .unlisted = not in the sheet
    .locked = the grade is locked or overridden in Moodle, which would skip it
    .excused-in-canvas = excused in Canvas. To write the grade, clear EX there first
    .doubt = doubt: { $doubts }
    .unaccepted = held change: { $change }
    .pending = { $points } points are pending, in: { $criteria }
    .unmarked = { $points } points are still to mark, in: { $criteria }
    .resubmitted = resubmitted, so attempt { $number } now counts
    .resubmitted-after-a-decision = resubmitted after your decision
