### For the instructor.

overview = Class overview
    .students = Students
    .graded = Graded
    .mean = Mean
    .final-mean = Mean of final grades
    .median = Median
    .none = None.
status-graded = graded
status-pending = pending
status-unreadable = unreadable
status-missing = missing
status-error = grader error
status-excused = excused
queue = Needs a look
    .worked = In the saved outputs, this cell ran to its end.
    .about = When you have looked, write reviewed = true or your points in decisions.toml, and grade again.
distribution = Scores
    .pending = Grades with pending points are left out ({ $count }).
mistakes = Commonest mistakes
    .free = no deduction
people = { $count ->
        [one] 1 student
       *[other] { $count } students
    }
trees = The class's trees
    .about = Trees that divide the data alike are grouped. Distinct trees: { $count }.
    .others = Show the rarer ones ({ $count })
    .more = Not shown: { $count } more.
copies = Copy hints
    .about = Independent notebooks do not usually share these traces. They change no score and prove nothing. What much of the class shares is left out. Cell numbers are the first student's.
table = All students
    .search = Search by id, name or finding
    .student = Student
    .name = Name
    .status = Status
    .score = Score
    .automatic = Automatic
    .tree = Tree
    .findings = Findings
    .file = Graded file
    .late = late
copy-cell-id = The same Colab cell ids ({ $count }), in cells { $cells }.
copy-output-id = The same output ids ({ $count }), in cells { $cells }.
copy-run-time = The same run times to the millisecond ({ $count }), in cells { $cells }.
copy-author = The same authorship tag.
copy-account = Cells in both were run by the same account.
copy-origin = Both were copied from the same file.
copy-comment = The same rare comments ({ $count }): { $quotes }
notice-unidentified = Unidentified: the file name does not say whose it is.
    .label = Unidentified
notice-unlisted = Not on the roster.
    .label = Not on the roster
notice-shared-id = Another submission has the same id. They were graded apart.
notice-several-notebooks = Several notebooks arrived. { $file } was graded, as { $reason ->
        [name] it has the assignment's name
        [latest] it was uploaded last
        [readable] it could be read
        [same] they all hold the same code
       *[longest] it holds the most code
    }. Others: { $others }.
notice-refused = These files were refused: { $files }
notice-changed = The notebook changed after your decision. To keep the decision, add notebook = "{ $version }" to it.
    .label = Changed since your decision
notice-pending = The grade is held back from export. Give your own points, or write reviewed = true, which { $outcome ->
        [given] gives the { $given } pending points
        [lost] confirms the loss of { $lost } points
       *[both] gives { $given } points and confirms the loss of { $lost }
    }. Any late penalty still applies.
notice-new-doubts = Since your review, other points have come into doubt ({ $doubts }). Give your points for them, or change this decision in any way to renew it.
notice-awaits-points = Still to be scored by a person: { $criteria }
notice-incomplete-decision = There is no automatic score, so every criterion needs your points. Lacking: { $criteria }
notice-time-unclear = The submission time ({ $time }) does not show whether it was on time. Nothing was deducted.
notice-days-unknown = Marked late without a time, so it counts as one day.
notice-error = The grader failed: { $error }
note-ignored = Files that belong to no student ({ $count }): { $files }
note-missing-here = Students used these, and this machine lacks them (no points were lost): { $names }
note-withheld = Notebooks asked for these files in your data folders, which were not offered: { $files }. If students may read one, name it with its own --data.
note-unknown-decisions = The decisions file names students who are not in this run: { $students }
note-no-times = No submission time is known for some students ({ $count }), so they got no late penalty.
data-offered = Files that notebooks could read:
data-withheld = Other files in the data folders were not offered ({ $count }): they are not data, or may list students. To offer one, name it with its own --data.
