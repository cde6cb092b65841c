### Why each kind of edit helps. One of these replaces the hint of a finding that such an edit mends.

## Work that has no effect

mend-keep-the-result = This call returns its result and changes nothing by itself. Keep the result in a variable with =.
mend-keep-the-object = This call changes the data itself and returns None. Use either that or =, not both.
mend-call-the-function = def only defines a function. To run it, write its name with brackets.
mend-add-the-brackets = Without brackets, nothing is called. Add ( ) after the name.
mend-return-the-result = A function hands back its result with return. Put that at its end, outside any loop.
mend-show-the-drawing = The drawing is made, but not shown. Pass it to print or display.
mend-fit-again = A model does not learn new data by itself. Fit it again, now that the data has changed.
mend-compute-again = A variable keeps its old value when the data changes. Work it out again from the new data.

## Variables

mend-use-the-new-variable = You made a new variable for this, but the old one is still used here. Use the new one.
mend-use-another-variable = This uses another variable or function than the one that is needed. Check what each name holds.
mend-use-the-idle-variable = You made a variable for this, but it is never used. Pass it here.
mend-retype-the-name = This name is spelled differently from the one that the code below uses. So that one still holds the old value.
mend-give-it-the-old-name = Nothing uses this variable. The code below reads another name, which still holds the old value.
mend-exchange-the-arguments = The first two arguments are the wrong way round.
mend-exchange-all-arguments = Pass the true labels first and the predictions second.
mend-exchange-the-results = These two values are taken in the wrong order. Print them to see which is which.
mend-return-them-in-order = The function returns its values in another order than you receive them in.
mend-compare-with-the-labels = A metric compares the true labels with the predictions for the same rows. Pass one of each.
mend-exchange-the-labels = These two stand under each other's names.

## Columns

mend-leave-out-the-column = This column must not be among the features. Take it out where they are chosen.
mend-take-in-the-column = The column is lost where the features are chosen. Put it in there.
mend-pick-the-required-columns = Pick just the columns that the assignment names. Positions count from 0, and a range leaves out its end.
mend-name-the-columns-in-order = The names do not follow the order of the data's columns, so each name has another column's values.
mend-predict-the-target = Choose the column to predict as the target, and leave it out of the features.
mend-order-the-columns-alike = Give the model the same columns, in the same order, as when it was fitted.
mend-code-the-levels-alike = These two values are given each other's codes.
mend-spell-the-levels = Spell each value exactly as the table has it, and give each its own number. map turns any other value into NaN.
mend-retype-the-value = One value is mistyped. Compare it with the assignment's table.

## Rows

mend-leave-out-a-step = This drops rows, or changes their order or values, for all the code that follows.
mend-leave-out-the-repeat = The same line has already run above. The second time, it converts values that are converted already.
mend-reorder-the-split = train_test_split returns the training features, the test features, the training labels and the test labels, in that order.
mend-split-both-alike = These two calls pick different rows. With the same random_state, they pick the same.
mend-shuffle-both-alike = Each shuffle gives another order. Set the same seed before both, so that the rows stay together.
mend-resize-the-split = test_size is the part kept back for testing. A whole number counts rows, and a fraction is a share. shuffle says whether the rows are mixed first.
mend-move-the-cut = The test rows must start just where the training rows end.
mend-use-the-other-part = Fit on the training data only. Measure the result on the test data only.
mend-fit-after-the-split = Splitting the data does not change a model that is already fitted. Fit it again on the training data.
mend-prepare-alike = Fit the scaler once, on the training data. Put all other data through its transform.

## Settings

mend-set-as-required = Give this setting the value that the assignment names.
mend-lift-the-limit = This setting keeps the model from learning. Leave it out, or loosen it.
mend-make-it-a-classifier = A Regressor predicts numbers. To predict classes, use the Classifier.
mend-take-the-assignments-numbers = Use the number that the assignment names. This one may be left over from the lecture.

## Pictures

mend-name-the-classes = Give one name for each of this model's classes, the smallest value's first.
mend-name-the-features = The names must be those of the table that was passed to fit, in the same order.
mend-name-the-importances = The importances follow the columns that were passed to fit. Take the names from that table.
mend-draw-the-fitted-model = Pass the variable that holds the tree which you fitted for the assignment.
mend-colour-by-cluster = Colour the points by the clusters that the model found.
mend-draw-in-the-same-unit = The centres are in scaled units, and the points are not. inverse_transform turns the centres back.
mend-span-the-data = Make the x values run from the smallest to the largest of the new data.

## Formulas

mend-read-the-matrix-in-order = confusion_matrix holds TN, FP, FN and TP, in that order. T and F say whether a prediction was right. P and N say whether it was class 1 or class 0.
mend-exchange-the-errors = FP counts rows that are predicted as 1 and are really 0. FN counts the reverse.
mend-exchange-the-formulas = Precision divides by TP + FP, all that were predicted as 1. Recall divides by TP + FN, all that really are 1.
mend-follow-the-definition = The formula differs from the definition. TP and TN count right predictions of class 1 and class 0. FP and FN count wrong ones.
mend-divide-by-the-rows = Divide by the number of rows that you predicted. len( ) counts them for you.
mend-give-it-in-per-cent = To show a share with a percent sign, multiply it by 100.
mend-call-the-named-metric = The function or its settings give another value than the name says.
mend-take-the-root = This value is the square of the one that you need. Take its square root.
mend-leave-out-the-root = This needs the value before its square root is taken. Leave the root out.
mend-flatten-one-side = One side is a column and the other a flat array, so every value meets every other. Flatten the column.
mend-rank-by-probability = This needs the probability of class 1. That is column 1 of predict_proba.
mend-predict-the-classes = predict_proba gives probabilities. This needs the classes, which predict gives.
mend-leave-out-the-index = to_csv writes the row numbers too, unless it is given index=False.
mend-count-the-right-answers = Count the rows where prediction and label are equal (==), and divide with a single /.

## Algorithms

mend-turn-the-update = The sign of the update is the wrong way round. A step must lower the loss.
mend-turn-the-objective = minimize looks for the smallest value. To find the largest, give it the value with a minus sign.
mend-pick-the-other-end = This picks the largest where the smallest is needed, or the reverse.
mend-call-the-alike-function = This function gives something else than you need. max gives a value and argmax its position. std is the square root of var.
mend-sum-in-place-of-the-mean = With a mean in place of the sum, each step is too small for the assignment's learning rate.
mend-turn-a-sign = Solve the boundary's equation again. Check the sign, and what is divided by what.
mend-add-in-place-of-subtracting = A plus and a minus are mixed up here. Work the formula out again by hand.
mend-move-the-range = range starts at 0 unless told otherwise, and stops before its end.
mend-add-to-the-count = To add to a variable, write +=. With = or =+, its value is replaced in each round.
mend-start-the-count-once = Set the count to 0 once, before the loop.
mend-raise-to-the-power = A power is written with **. A single * multiplies, and ^ is no power in Python.
mend-bracket-the-sum = Division comes before addition and subtraction. Put those in brackets.
mend-square-each-term = Square each difference first, and add them up afterwards.
mend-subtract-the-targets = An error is the difference between a prediction and the true y, not x.
mend-cover-every-row = The loop leaves out one round. Positions start at 0, and range stops before its end.
mend-turn-the-axis = Each row must be one item of data. Print .shape to check. axis=0 gives a result for each column.
mend-take-the-nearest = Sorting puts the smallest distances first. The nearest are at the start.
mend-divide-alike = np.cov divides by n − 1, and np.var by n. Make both divide by the same.
mend-compare-each-value = A value that stands alone after or always counts as true. Write the comparison on both sides.

## Errors

mend-add-the-import = This name must be imported before it is used.
mend-correct-the-spelling = There is no such name. Check its spelling, and its capital letters.
mend-rename-the-variable = This variable has the name of a function, which can then no longer be called. Give it another name, and restart the session.
mend-retype-in-half-width = There is a full-width space or sign in the code. Retype it in half-width.
mend-correct-the-syntax = Python cannot read this code. A bracket, a sign or an indent is missing or extra.
mend-correct-the-call = Check the brackets and the arguments. Several columns need [[ ]], and drop needs axis=1 for a column.
mend-correct-the-setting = The library does not accept this value. Check its spelling, and write numbers without quotes.
mend-give-it-rows = scikit-learn needs a table, with a row for each item. Even one column or one item must have that shape.
mend-make-it-an-array = A Python list cannot do arithmetic. Turn it into an array with np.array.
mend-take-its-values = Only an array can be indexed with [rows, column]. .values turns a DataFrame into one.
mend-code-the-words = A model can use only numbers. pd.get_dummies turns columns of words into numbers.
mend-make-the-column-there-too = This column is made in one table only. Make it in the other too.
mend-prepare-it-like-the-others = The column { $columns } still has gaps or words. Prepare it as you did the other, in the test data too.
