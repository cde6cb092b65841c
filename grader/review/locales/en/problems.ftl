### Errors, warnings and progress on the pages. Each attribute is the id of a `Message` in the source.
### They name no command-line option and no path. A `reason-` is part of another message.

problem =
    .file-missing = { $file } was not found. Upload it again.
    .file-unreadable = { $file } could not be opened ({ $reason }). Close it in any other program, or upload it again.
    .folder-not-empty = The folder “{ $folder }” already holds files, so nothing was written. Use another name, or move that folder away.
    .read-only = The folder “{ $folder }” is read-only, so nothing can be saved. Copy it to a place where you can write, and open the copy.
    .full-disk = The disk or your quota is full. No grade is lost. Free some space, and do the same again.
    .no-sandbox = This computer cannot run notebooks in isolation, so a notebook could read and change your files. Nothing was run. { $system ->
            [linux] Ask whoever installed the grader to check its sandbox.
           *[other] Isolation needs Linux. Ask whoever installed the grader to set it up in WSL2 on Windows, or in Docker on a Mac.
        }
    .cannot-run = This computer could not start a notebook ({ $reason }). The notebook is not at fault. Close other programs, and try again.
    .gradebook-damaged = This assignment's gradebook { $how ->
            [gone] is gone
            [empty] is empty
           *[damaged] is damaged
        }. Its latest backup is from { $at }. To go back to that, open the assignment's folder, copy { $backup } out of “backups”, and name the copy gradebook.sqlite. Then open this page again.
    .gradebook-no-backup = This assignment's gradebook { $how ->
            [gone] is gone
            [empty] is empty
           *[damaged] is damaged
        }, and it has no backup. If you have a copy of gradebook.sqlite, put it back in the assignment's folder. Otherwise move any file of that name out of the folder: the grades are then recovered from the last results, without their notebooks and history.
    .gradebook-newer = This assignment was saved by a newer version of the grader. Ask whoever installed the grader to update it.
    .sheet-too-large = { $file } is larger than { $most } MB. Check that it is the right file, or delete the worksheets and pictures that are not needed.
    .sheet-not-xlsx = { $file } cannot be read as an Excel file. It is damaged, or another kind of file, such as a zip. Save the table as .xlsx or CSV, and upload that.
    .sheet-invalid-csv = { $file } cannot be read as CSV. It may have a stray quotation mark ("), or be another kind of file. Open it in Excel, save it again, and upload it.
    .sheet-protected = { $file } is damaged, or protected by a password. Save it as .xlsx or CSV without a password, and upload that.
    .roster-no-header = { $file } has no column of student ids. Put a heading such as “Student ID” or “学籍番号” above the ids, and upload it again.
    .roster-empty = { $file } lists no students below its headings. Upload a file with one student in each row.
    .roster-id-twice = In { $file }, rows { $first } and { $second } give the id { $student } to two different students. Correct one of them, and upload it again.
    .roster-encoding = The name in row { $row } of { $file } might come out garbled. Save the file as “CSV UTF-8” or .xlsx, and upload it again.
    .roster-no-id = In { $file }, row { $row } ({ $name }) has no student id. Fill it in or delete the row, and upload the file again.
    .download-empty = No submissions were found in { $files }. Download all of the assignment's submissions from the LMS, and upload that zip as it is.
    .download-damaged = { $file } cannot be opened. It is damaged, or its download was cut short. Download the submissions from the LMS again, and upload the new zip.
    .download-too-large = { $file } unpacks to more than { $most } MB, or holds too many files. Download the submissions in several parts, and upload one after another.
    .download-is-output = { $file } was written by the grader, so it is not a submission. Upload the download from the LMS instead.
    .another-assignment = This assignment was graded with the rubric “{ $before }”, and the one now chosen, “{ $now }”, looks like another assignment's. { $why } Nothing was changed. For other work, create a new assignment. If you only corrected the rubric, confirm that it is the same assignment.
    .reason-differs = They differ in: { $differences }.
    .reason-new-work = It has another name, and comes with new notebooks from most of the class.
    .difference = { $what ->
            [number] the week or chapter number
            [name] the name
            [notebook-name] the notebook's name
            [data] the data
            [target] the column to predict
            [name-and-deadline] the name and the deadline
            [title-and-deadline] the title and the deadline
           *[requirements] what is asked of the model
        }
    .warning-renumbered = { $count } students have other Moodle participant numbers in these files than before ({ $students }). Moodle numbers the class anew for each assignment, so the files may be another assignment's. Go on only if they are this one's.
    .warning-named-otherwise = { $count } of these { $total } notebooks are named for another assignment than { $notebook }. Go on only if this is the right download.
    .warning-lowered = These notebooks would lower { $count } of { $total } grades ({ $students }). They may be another assignment's, or older than those already graded. Go on only if this is the right download.
    .warning-reassigned = These ids now belong to other students than before, and they already have decisions or exported grades: { $students }. Those could end up with the wrong student. Check the roster, and go on only if it is right.
    .data-too-large = The data files come to more than { $most } MB, and { $file } is the largest. Upload only those that the notebooks need.
    .data-private = { $file } is private, as a roster, a download or a solution is, so notebooks may not read it. Remove it from the data.
    .table-too-large = { $file } is larger than { $most } MB, which is the most for a table. Upload one with fewer rows or columns.
    .table-too-many-values = { $file } has too many values. With its { $columns } columns, it may have up to { $rows } rows. Upload one with fewer rows or columns.
    .table-excel-too-large = { $file } is too large for an Excel file. Save it as CSV, and upload that.
    .table-missing = This rubric needs the data file { $file }, which does not come with it. Upload it as data. { $source }
    .table-unfit = { $file } does not fit this rubric. { $reason } Check that it is the assignment's data, unchanged, and upload it again.
    .reason-no-header = It needs one row of headings, with rows of data that fit under it.
    .reason-no-column = It has no column “{ $column }”.
    .reason-no-value = Its column “{ $column }” never has the value “{ $value }”.
    .reason-word-among-numbers = Its column “{ $column }” holds numbers, but also “{ $value }”.
    .reason-two-spellings = Its column “{ $column }” spells one value both “{ $one }” and “{ $other }”.
    .reason-not-a-number = Its column “{ $column }” must hold numbers, but row { $row } of the data has “{ $value }”.
    .reason-target-word = The column to predict must hold numbers, but it has “{ $value }”.
    .reason-target-value = The value “{ $value }” of the column to predict is in none of the rubric's classes, or in several.
    .reason-target-classes = Its column “{ $column }” needs 2 to { $most } classes, and one in every row.
    .reason-target-constant = Its column “{ $column }” is the same in every row.
    .toml-encoding = { $file } might come out garbled. Open it in a text editor, and save it as UTF-8.
    .toml-syntax = { $file } has a mistake at line { $line } ({ $reason }). Correct it in a text editor. Look for full-width characters and curly quotes, and put Japanese keys in straight quotes ("性別").
    .toml-key = In { $file }, the setting “{ $key }” cannot be used ({ $reason }). Correct it, and try again. { $more ->
            [0] {""}
            [one] One more setting has a mistake.
           *[other] { $more } more settings have mistakes.
        }
    .toml-invalid = The settings in { $file } cannot be used ({ $reason }). Correct them, and try again.
    .reason-unknown-key = there is no such setting
    .reason-no-points = the points add up to 0
    .reason-pass-mark = the pass mark is above the full score of { $most }
    .reason-level = a level is worth { $level } points, but the criterion has only { $most }
    .rubric-file-missing = The rubric needs { $file }, which is gone. Put it back, or make the rubric again from the solution.
    .everyone = everyone
    .decision-too-many-points = A decision ({ $student }) gives { $points } points for “{ $criterion }”, but the rubric has only { $most } for it. Raise that criterion's points again, or lower the decision's first.
    .decision-no-criterion = A decision ({ $student }) is about “{ $criterion }”, and the rubric has no such criterion. Go back to the earlier rubric, or correct that name in { $file }.
    .decision-twice = { $file } has two entries for the student { $student }. Join them in a text editor.
    .solution-unreadable = The solution { $file } cannot be used. { $reason } Save the notebook as an .ipynb file (in Colab: File → Download), and upload that.
    .solution-cell-fails = Cell { $cell } of the solution fails ({ $error }). Correct it, check that the notebook runs from top to bottom, and upload it again.
    .solution-stops = Cell { $cell } of the solution did not run to its end. { $finding } Correct it, and upload it again.
    .solution-limit = Cell { $cell } of the solution { $limit ->
            [out-of-memory] ran out of memory
            [process-limit] started too many processes
            [disk-limit] wrote too much to disk
           *[timeout] ran out of time
        }. Make it lighter, as with less data or a smaller search, and upload it again.
    .solution-needs-file = Cell { $cell } of the solution reads { $file }, which is not among the data. Upload that file as data, together with the solution.
    .solution-needs-download = Cell { $cell } of the solution fetches { $address }, but notebooks are run without the internet. Download that file yourself, and upload it as data under the same name, together with the solution.
    .solution-needs-saved-table = Cell { $cell } of the solution fetches its data, but notebooks are run without the internet. In Colab, run { $code }.to_csv("{ $file }", index=False), and upload that file as data, together with the solution.
    .solution-needs-package = Cell { $cell } of the solution needs the package { $name }, which is not installed here. Ask whoever installed the grader to add it, or do without it in the solution.
    .solution-too-many-rows = Cell { $cell } of the solution gives a model { $rows } rows, and the grader follows up to { $most }. Use fewer rows, and upload it again.
    .solution-trivial-model = The { $model } in cell { $cell } of the solution gives the same answer for every row. Check its data and settings, and upload it again.
    .solution-target-leak = The model in cell { $cell } of the solution has the column to predict among its features. Take it out of them, and upload the solution again.
    .solution-nothing-to-check = { $file } has nothing to check: it fits no model, and shows, draws and writes nothing that is computed from data. Show each answer with print, or as the last line of a cell, and upload it again.
    .solution-fails-rubric = No rubric was made, since the solution itself would not get full marks. { $cell ->
            [0] { $finding }
           *[other] Cell { $cell }: { $finding }
        } Correct the solution, and upload it again.
    .solution-model-invalid = No rubric was made, since the solution's model could not be confirmed to learn from its data. Check its features and the column to predict, and upload it again.
    .solution-missing = The rubric's solution is gone. Make the rubric again from the solution.
    .solution-no-answer = The solution no longer gives the answer for “{ $criterion }” ({ $line }), so nothing can be graded. If the solution or its data has changed, make the rubric again from the solution.
    .solution-fails-now = The solution gives no answer for “{ $criterion }”, so nothing can be graded. Its cell { $cell } fails ({ $error }). Check that all its data is uploaded, or make the rubric again from a corrected solution.
    .solution-no-model = The solution { $file } does not give the model that the rubric asks for, so nothing can be graded. Check that the right data is uploaded, or make the rubric again from the solution.
    .free-unknown = “{ $choice }” cannot be left to students. They can choose the random seed, the model or the columns.
    .free-no-question = The solution has no question “{ $question }”. { $count ->
            [0] It has no numbered questions, so make the choice for the whole assignment.
           *[other] Choose from: { $questions }.
        }
    .pass-score-invalid = The passing score needs a metric and a number, such as accuracy and 0.75. The metrics are: { $metrics }.
    .pass-score-needs-truth = A passing score is for a file of predictions, so it needs their hidden labels. Upload those too, or leave the passing score empty.
    .pass-score-not-reached = The solution's own { $written } has { $metric } { $score }, which does not pass { $least }. Ease the passing score, or improve the solution.
    .pass-score-unsuited = { $metric } cannot be worked out from the values in the solution's { $written }. Choose another metric for the passing score.
    .truth-no-file = Hidden labels are for a CSV file of predictions, and the solution writes none. Have it save its predictions with to_csv, or leave the hidden labels out.
    .truth-among-data = { $file } holds the hidden labels, and no notebook may get those. Leave it out of the data, and remove the lines of the solution that name it.
    .truth-columns = The hidden labels in { $file } need the columns of the solution's { $written } ({ $wanted }), which must have an id first and the label last. Make the headings match, and upload again.
    .truth-id-twice = The hidden labels in { $file } have the same { $column } more than once. Keep one row for each, and upload the file again.
    .truth-lacks-rows = { $file } has no label for { $count } of the rows in the solution's { $written }, such as { $column } { $example }. Upload labels for every row.
    .truth-other-labels = { $file } has the labels { $labels }, but the solution's { $written } has { $own }. Spell them the same way in both, and upload again.
    .kit-holds-answers = The kit was not built: { $file } holds the solution or the hidden labels, and every student would get it. Remove it from the data.
    .kit-holds-check = The kit was not built: { $file } would go into it, and it holds the private check for “{ $criterion }”. Ask the rubric's author to move that check into a file of its own.
    .kit-lists-students = The kit was not built: { $file } seems to list students, and every student would get it. If it is private, make the rubric again without it. If it is the assignment's data, also upload it as the assignment's data.
    .step-running = Running the solution…
    .step-fewer-rows = Trying fewer rows, to tell short answers from coincidences…
    .step-other-rows = Trying other rows…
    .step-grading = Grading the solution by its rubric…
    .account-not-checked = These are not checked automatically. Mark them by hand if they count:
    .account-not-checked-answer = The result of cell { $cell }, which cannot be compared: { $line }
    .account-not-checked-question = “{ $title }”, under which the solution shows and makes nothing.
    .account-not-checked-not-run = { $cell ->
            [0] What did not run.
           *[other] What did not run in cell { $cell }.
        } { $finding }
    .account-not-checked-own-model = The inside of the solution's model. Any model is graded by its predictions for held-out rows.
    .account-not-checked-inside = What { $model } learns inside. Its data, settings, predictions and figures are checked.
    .account-not-checked-columns = The values of columns that the solution makes itself: { $columns }.
    .account-not-checked-other-models = Models of other data, or for another kind of problem, in cell { $cells }.
    .account-not-checked-random = The solution draws random numbers without a seed. If they make its data, a student's data is not recognised.
    .account-not-checked-text = Explanations in text cells. A hand-written algorithm that the grader does not recognise waits for you as a doubt.
    .account-not-charged = Students lose no points for these, since the solution itself would:
    .account-not-charged-finding = { $cell ->
            [0] { $finding }
           *[other] Cell { $cell }: { $finding }
        }
    .account-not-asked = These have 0 points, since the solution's text does not ask for them. Give one points to require it:
    .account-not-asked-step = { $title } (cell { $cell })
    .account-hidden-labels = The solution's { $written } has { $metric } { $score } on the hidden labels, and { $least } passes.
    .account-hidden-labels-too-easy = { $result } Giving every row the same value passes too, with { $guessing }. Consider a stricter passing score.
    .name-in-use = The assignment's folder already has a “{ $file }” that the grader did not write, and grading would replace it. Move it away, and try again.
    .graded-by-an-earlier-version = This folder was graded by an earlier version, which did not note its rubric. It must be graded once from the command line, with that rubric named.
    .roster-without-ids = { $file } has only Moodle's participant numbers, which differ in each assignment. Use a list with student ids or email addresses as the roster. This sheet can still go in with its own assignment's download.
    .hand-in-gone = That hand-in is no longer in the gradebook.
    .not-on-the-roster = “{ $student }” is not on the roster, so nothing was assigned. Choose a student from the list, or add them to the roster first.
    .rubric-gone = The rubric's file is gone: { $file }. The grades stay. Put it back to see or change the rubric.
    .rubric-edited-meanwhile = Not saved: the rubric was changed after your page was drawn. Look at it as it is now, and make your change again.
    .solution-fails-the-edit = Not saved: with this change, your own solution would not get full marks.
    .take-back-lowers = Taking it back lowers or removes grades that were decided or exported: { $changes }
    .grader-failed = The grader itself failed, and no grade was changed. Pass this on to whoever installed it: { $error }
    .step-waiting = Waiting for another assignment's grading to end…
    .step-reading = Reading the submissions and the rubric…
    .step-saving = Working out the results…
    .step-trying = Running and grading the notebook…
    .step-kit = Packing the kit…
    .warning-nothing-done = { $count } of these { $total } notebooks hold almost nothing of this assignment. Is it another assignment's download?
