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
    .about = To see the evidence, decide and mark, run this in the folder that holds this page:
    .command = To decide and mark:
    .marking = Students who await marking by hand
distribution = Scores
    .pending = Grades that are not final are left out ({ $count }).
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
models = The class's models
    .about = Equal answers are grouped. Where each student has a random split, so are models that are set up alike. Distinct answers: { $count }.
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
    .model = Model
    .findings = Findings
    .file = Graded file
    .late = late
    .attempt = attempt { $number } of { $count }: { $why }
    .note = Your note: { $note }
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
notice-shared-id = Another submission has the same id, so they were graded apart. If they are one student's, run grader forget for this one, and grade its file by itself.
    .label = Shared id
notice-same-name = Files with this name came in several downloads, and were taken for one student's attempts: { $files }. If they are two people's, run grader forget, and rename one.
    .label = One name, several downloads
notice-too-many-notebooks = Too many notebooks arrived to grade them all. Not graded: { $files }
    .label = Too many notebooks
notice-attempt-unchecked = These could not be fully graded, and may be better than the attempt that counts: { $files }
    .label = Another attempt may be better
notice-earlier-attempt-scored = The attempt that counts has no score, but another has.
    .by-hand = To let that one count, write attempt = { $attempt }.
    .label = Only another attempt has a score
notice-no-such-attempt = Your decision picks attempt { $attempt }, but the student has only: { $numbers }
    .label = No such attempt
notice-attempt-since-pick = Another attempt arrived after you picked attempt { $attempt }.
    .by-hand = Pick again, or edit the decision to keep it.
    .label = New attempt since your pick
notice-decision-about-another = Your decision was about another attempt than the one that now counts, so its points, review and overrulings do not apply.
    .by-hand = Pick one with attempt = N; grader history lists them.
    .label = Decided about another attempt
notice-went-back = The student seems to have gone back to an earlier notebook, so that one counts again.
    .by-hand = If the download was an old one, pick the right attempt with attempt = N.
    .label = Went back to an earlier notebook
notice-early-extension = The extension is earlier than the deadline, so it has no effect.
    .label = Extension too early
notice-nothing-to-overrule = Your decision overrules { $typed }, which this notebook does not have. Its findings are: { $findings }
    .label = Nothing to overrule
notice-not-regraded = This grade is from other criteria than the rubric's, because the gradebook lacks the notebook. Grade its download again.
    .label = Not regraded
notice-refused = These files were refused: { $files }
    .label = Files refused
notice-changed = The notebook changed after your decision.
    .by-hand = Remove what no longer applies, or add notebook = "{ $version }" to keep it all.
    .label = Changed since your decision
notice-grade-falls = The grade that was decided or exported would fall: { $change }.
    .by-hand = To accept that, run grader accept.
    .label = Grade would fall
notice-decision-lost = Your last decision is gone from the decisions file, or an earlier one is back: { $change }.
    .by-hand = Put it back, or run grader accept to go on without it.
    .label = Decision gone, or an earlier one is back
notice-work-after-excuse = The student is excused, and has handed in work all the same.
    .by-hand = To grade it, write excused = false. To keep the excuse, add reviewed = true.
    .label = Excused, but handed in
notice-pending = The grade is held back from export.
    .by-hand = Give your own points for the criteria in doubt, or write reviewed = true, which { $outcome ->
        [given] gives the { $given } pending points
        [lost] confirms the loss of { $lost } points
       *[both] gives { $given } points and confirms the loss of { $lost }
    }. Any late penalty still applies.
    .label = Points pending
notice-new-doubts = Since your review, other points have come into doubt ({ $doubts }).
    .by-hand = Give your points for them, or edit this decision (other than its note) to renew it.
    .label = New doubts since your review
notice-awaits-points = Still to be scored by a person: { $criteria }
    .label = To be marked
notice-incomplete-decision = There is no automatic score, so every criterion needs your points. Lacking: { $criteria }
    .label = Points lacking
    .by-hand = Their ids are: { $ids }
notice-time-unclear = The submission time ({ $time }) does not show whether it was on time. Nothing was deducted.
    .label = Time unclear
notice-time-untied = The sheet's time ({ $time }) is late, but cannot be tied to one attempt, so it cost nothing. A newer download may be needed. To charge it anyway, use an adjustment.
    .label = Late time without an attempt
notice-time-borrowed = The sheet gives this attempt the same time as an earlier one ({ $time }). If the sheet is out of date, download it again and pass it as --roster.
    .label = Sheet may be out of date
notice-time-unknown = No time is known for this attempt, so it got no late penalty. Pass an up-to-date sheet as --roster.
    .label = Time unknown
notice-days-unknown = Marked late without a time, so it counts as one day.
    .label = Days late unknown
notice-error = The grader failed: { $error }
    .label = What failed
note-ignored = Files that belong to no student ({ $count }): { $files }
note-missing-here = Students used these, and this machine lacks them: { $names }. Work that needs one goes unchecked until it is installed.
note-withheld = Notebooks asked for these files in your data folders, which were not offered: { $files }. If students may read one, name it with its own --data.
note-files-to-supply = Points are pending for want of these files: { $files }. Supply each under that name with --data, and grade again.
note-unknown-decisions = The decisions file names students who are not in the class: { $students }
note-no-times = No submission time is known for some students ({ $count }), so they got no late penalty.
note-imported = Some grades were taken from results.json, without their notebooks or history ({ $count }): the folder had no gradebook.sqlite. Grade their download once more, so that they can be regraded.
data-offered = Files that notebooks could read:
data-withheld = Other files in the data folders were not offered ({ $count }): they are not data, or may list students. To offer one, name it with its own --data.
level-full = Met
level-half = Partly met
level-none = Not met
notice-text-changed = The online text or a link has changed since points were lost in: { $criteria }
    .label = Text or link changed
notice-maximum-changed = The rubric's maximum has changed since points were given in: { $criteria }
    .label = Maximum changed

questions = Question by question
    .right = Full points
    .lost = Lost points
    .waiting = Waiting for you
ranking = Ranking: { $title }
    .rank = Rank
