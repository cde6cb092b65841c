### One message per finding code. `code--variant` is a more exact wording, and `.label` names the code in the overview.

name-accuracy = accuracy
name-precision = precision
name-recall = recall
name-f1 = F1 score
name-confusion_matrix = confusion matrix
name-r2 = R²
name-mse = mean squared error
name-rmse = root mean squared error
name-mae = mean absolute error
name-sse = sum of squared errors
name-absolute = sum of absolute errors
name-correlation = correlation coefficient
name-inertia = inertia
name-distance = distance to the centres, without squaring
name-silhouette = silhouette score
name-slope = slope
name-intercept = intercept
name-centre = centre (mean)
name-weight = weight
name-deviation = standard deviation
name-variance = variance
name-score = score
noun-tree = tree
noun-model = model
with-model = { $title }: { $message }
name-auc = AUC
with-followers = { $message } (These cells stopped as a result: { $cells }.)
prepared-above = { $message } (The data is used here, and prepared above.)
with-rerun = { $message } (These figures are from the grader's run. Yours differ by chance.)
in-cell = In cell { $number }: { $message }
this-cell = This cell
    .elsewhere = Cell { $number } { $rest }

## The tree

no-tree = No decision tree was fitted on the assignment's data.
    .label = No tree for the assignment
    .hint = Split the assignment's table into features and target, and pass both to a DecisionTreeClassifier's fit.
no-tree--lecture = The lecture's tree is here, but no tree was fitted on the assignment's data.
    .hint = Keep the lecture's example as it is. Below it, enter the assignment's table and take the same steps with that.
no-tree--stale = This fits the lecture's data again, not the assignment's.
    .hint = A variable that you pass here is left over from the lecture's cells. Make it anew from the assignment's data, just before this line.
no-tree--columns = This picks the columns of the lecture's example. The assignment asks for “{ $wanted }”.
    .hint = Pick just the columns that the assignment names.
no-tree--unprepared = This cell stopped before it had prepared the assignment's data. So cell { $fit } fits the lecture's data again.
    .hint = Fix the error here. Then run all cells again from the top.
no-tree--not-refitted = This cell still uses the tree from cell { $fit }. That tree was not fitted on the assignment's data.
    .hint = Changing the variables does not retrain a tree. Just before this line, call fit again with the assignment's data. The lecture's cells can stay as they are.
no-tree--uncalled = The function { $function } fits the tree, but it is never called.
    .hint = def only defines a function. Call it below, with brackets: `{ $function }()`.
no-tree--left-over = The tree is not fitted on the assignment's data. { $names } was made in cell { $made }, from the earlier data.
    .hint = A variable does not change when the data that it came from does. Make it again after this line.
no-tree--unfinished = The assignment's data is entered, but no tree was fitted on it.
    .hint = After this cell, split the table into features and target, and call fit with them.
no-tree--blocked = This cell stopped early, so the assignment's tree was never fitted.
    .hint = Fix what stopped it first. Then run all cells again from the top.
no-tree--not-run = This cell cannot run on the grading machine. Nor does the saved notebook show that the tree was fitted.
    .hint = Run all cells from the top, fix any error, and save the notebook with its outputs.
no-tree--other-data = There is a tree, but the data it was fitted on ({ $rows } rows) is not the assignment's.
    .hint = Display the table that you pass to fit, and compare it with the assignment's.
tree-unchecked = This cell cannot run on the grading machine, so the tree could not be checked.
    .label = Tree could not be checked
    .hint = Fit the tree in cells that need only pandas and scikit-learn, with the data typed in or handed in. Move anything else below them, run all cells, and save.
tree-unchecked--limit = This cell needs more time or room than grading allows, so the tree could not be checked.
    .hint = Fit and draw one tree in a cell of its own, before any large search or slow step.
tree-unchecked--unrecorded = The grader failed to record this tree, so it could not be checked. The fault is the grader's.
    .hint = A plain DecisionTreeClassifier, fitted on a pandas table, can always be checked.
tree-unchecked--click = The tree is fitted only when a button is pressed, so it could not be checked.
    .hint = Add a cell that fits and draws the tree without a button.
tree-unchecked--unrecognised = It is not clear whether this tree was fitted on the assignment's data.
    .hint = Pass the table to fit as a DataFrame, with its index and column names.
tree-unverified = This tree's splits could not all be confirmed.
    .label = Splits could not be confirmed
    .hint = A DecisionTreeClassifier that is left as fit made it can be confirmed.
too-much-to-check = The notebook fits and scores so many models that not all of it could be checked in time.
    .label = Too much to check
    .hint = Make the largest experiment smaller, or move it to another notebook.
undrawn-tree-graded = The tree that is drawn has a mistake, so the better one from cell { $graded } was graded instead.
    .label = An undrawn tree was graded
    .hint = Draw the tree that you mean as your answer.
saved-tree = Your saved output shows a tree. When the grader runs your code again, that tree does not appear.
    .label = Saved tree cannot be reproduced
    .hint = Did you delete or edit a cell after running it? Restart the session and run all cells to find out.
wrong-estimator = The model is a { $estimator }, not a decision tree.
    .label = Wrong kind of model
    .hint = This assignment asks for a DecisionTreeClassifier.
wrong-target = The { $noun } predicts “{ $column }” instead of “{ $target }”.
    .label = Wrong target
    .hint = The second argument of fit should be the column you want to predict, “{ $target }”, and the features should leave it out.
wrong-target--lecture = The features are the assignment's, but the labels are still those of the lecture's example.
    .hint = Where you make the new features, also take the labels anew from “{ $target }”. Then the numbers of rows agree without cutting any.
wrong-target--grouping = This model's classes are made from “{ $target }” in another way than the assignment's.
    .hint = Check at which value of “{ $target }” the assignment divides the classes, and whether that value itself is included (> or >=).
wrong-target--unknown = What this { $noun } predicts is not “{ $target }”.
target-leak = The features include “{ $column }”, which gives the answer away. The { $noun } only has to read it off.
    .label = Target among the features
    .hint = Leave “{ $column }” out of the table that you pass to fit as its first argument.
labels-misaligned = The features and the target are in different row orders. So each row is learned with another row's answer.
    .label = Rows and labels out of step
    .hint = Did you sort, shuffle, split or drop rows in each of them separately? Do it once, to both together.
tree-invalid = This tree was changed after fitting, and { $reason ->
        [counts] its node counts no longer match the data
        [prediction] its leaves no longer predict what the data says
        [not-best] one of its splits is not the best one
        [stops-early] it stops where it should go on splitting
        [limit] it breaks its own settings
       *[malformed] its nodes no longer form a tree
    }.
    .label = Tree edited by hand
    .hint = Leave tree_ alone. To get another tree, change a setting such as max_depth and fit again.
trivial-model = The tree gives the same answer whatever the input{ $settings ->
        [none] {""}
       *[other] , with { $settings }
    }.
    .label = One answer for everything
    .hint = A tree has to split to learn anything. Loosen the setting that stops it, and check that the features vary from row to row.
trivial-model--one-class = All { $rows } rows that the model is fitted on have the same “{ $target }”, so it can only ever give that answer.
    .hint = Fit on rows of every class. value_counts( ) of the labels shows whether a filter or a conversion left only one.
regression-tree = This is a regression tree, which predicts a number, but the task is to classify.
    .label = Regression tree
    .hint = Replace DecisionTreeRegressor with DecisionTreeClassifier.
wrong-settings = The assignment asks for { $wanted }, but this { $noun } has { $actual }.
    .label = Not the required settings
    .hint = Follow this setting's value back to where it is set, and change it there. A setting that is left out takes the library's default.
overfitting = Accuracy is { $training } on the training rows, but falls to { $unseen } on rows the tree has not seen. That is overfitting.
    .label = Overfitting
    .hint = Make the tree smaller with max_depth or min_samples_leaf, and compare the accuracy on test data.

## Other models

no-model = No model was fitted on the assignment's data. The assignment asks for { $wanted }.
    .label = No model for the assignment
    .hint = Make the model, and pass the assignment's data to its fit.
no-model--lecture = The lecture's example is here, but no model was fitted on the assignment's data.
    .hint = Keep the lecture's example as it is. Below it, prepare the assignment's data and take the same steps with that.
no-model--stale = This fits the lecture's data again, not the assignment's.
    .hint = A variable that you pass here is left over from the lecture's cells. Make it anew from the assignment's data, just before this line.
no-model--columns = This picks the columns of the lecture's example. The assignment asks for “{ $wanted }”.
    .hint = Pick just the columns that the assignment names.
no-model--unprepared = This cell stopped before it had prepared the assignment's data. So cell { $fit } fits the lecture's data again.
    .hint = Fix the error here. Then run all cells again from the top.
no-model--not-refitted = This cell still uses the model from cell { $fit }. That model was not fitted on the assignment's data.
    .hint = Changing the variables does not retrain a model. Just before this line, fit it again with the assignment's data.
no-model--uncalled = The function { $function } fits the model, but it is never called.
    .hint = def only defines a function. Call it below, with brackets: `{ $function }()`.
no-model--left-over = The model is not fitted on the assignment's data. { $names } was made in cell { $made }, from the earlier data.
    .hint = A variable does not change when the data that it came from does. Make it again after this line.
no-model--unfinished = The assignment's data is entered, but no model was fitted on it.
    .hint = After this cell, fit the model again with the new data. The lecture's results do not change by themselves.
no-model--blocked = This cell stopped early, so the assignment's model was never fitted.
    .hint = Fix what stopped it first. Then run all cells again from the top.
no-model--not-run = This cell cannot run on the grading machine. Nor does the saved notebook show that the model was fitted.
    .hint = Run all cells from the top, fix any error, and save the notebook with its outputs.
no-model--other-data = There is a model, but the data it was fitted on ({ $rows } rows) is not the assignment's.
    .hint = Display what you pass to fit, and compare it with the assignment's data. The variable may be left over from an earlier cell.
model-unchecked = This cell cannot run on the grading machine, so the model could not be checked.
    .label = Model could not be checked
    .hint = Fit the model in cells that need only NumPy, pandas and scikit-learn, with the data typed in or handed in. Move anything else below them, run all cells, and save.
model-unchecked--limit = This cell needs more time or room than grading allows, so the model could not be checked.
    .hint = Fit one model in a cell of its own, before any large search or slow step.
model-unchecked--unrecorded = The grader failed to record this model, so it could not be checked. The fault is the grader's.
    .hint = One of scikit-learn's own models, fitted on a pandas table, can always be checked.
model-unchecked--click = The model is fitted only when a button is pressed, so it could not be checked.
    .hint = Add a cell that fits the model without a button.
model-unchecked--unrecognised = It is not clear whether this model was fitted on the assignment's data.
    .hint = Pass the table to fit as a DataFrame, with its index and column names.
model-unverified = What this model learned could not be confirmed from its data.
    .label = Model could not be confirmed
    .hint = A model that is left as the library fits it can be confirmed.
by-hand = This code works on the assignment's data, but the grader could not tell whether its result is right. The instructor will read it.
    .label = Written by hand
    .hint = Writing it yourself is fine. Check that the result makes sense, and show it: the weights, the centres or the predictions.
other-model-graded = The last model has a mistake, so the sound one from cell { $graded } was graded instead.
    .label = An earlier model was graded
    .hint = Fix the last model, or delete it if it is not your answer.
wrong-estimator--any = The model is a { $estimator }, but the assignment asks for { $wanted }.
    .hint = Fit that kind of model on the same data. This one may stay for comparison.
wanted-classification = a classifier
wanted-regression = a regression
wanted-clustering = a clustering
wrong-target--swapped = The two variables have changed places: this predicts “{ $column }” from “{ $target }”.
    .hint = Pass “{ $column }” first, and “{ $target }”, which is to be predicted, second.
wrong-features = The assignment asks for “{ $wanted }”, but the model is fitted on “{ $used }”.
    .label = Not the required attributes
    .hint = Pick only those columns here, and print .shape or the first rows to make sure. In a NumPy array, columns count from 0.
trivial-model--any = This { $estimator } gives the same answer whatever the input.
    .hint = Look for a setting that leaves it nothing to learn, such as one cluster, a very strong penalty, or as many neighbours as rows.
trivial-model--low = This model has learned little: its { $metric } is { $reported }, and a working model reaches { $expected } easily.
    .label = Learned little
    .hint = Look for a setting that stops the learning early, such as very few steps or a small max_iter, and check which columns the model is given.
wrong-settings--any = The assignment asks for { $wanted }, but this model has { $actual }.
wrong-settings--degree = The assignment asks for { $wanted }, but this model has { $actual }.
    .hint = A straight line has degree 1, however many variables there are. Give the degree as polyfit's third argument, or to PolynomialFeatures.
wrong-settings--fit-intercept = The assignment asks for { $wanted }, but this model has { $actual }.
    .hint = Without an intercept, a line must pass through the origin. For lstsq, add a column of ones.
wrong-settings--curve = The assignment asks for { $wanted }, but the model is not given the attribute's own values or their powers.
    .hint = Pass the values as they are, without a logarithm, rounding or numbering in their place.
score-too-low = The { $metric } is { $reported }, and the assignment asks for at least { $expected }.
    .label = Score below the mark
    .hint = Try other settings, scale the columns, or use more of the attributes.
score-too-low--refitted = When the grader fits the same estimator on the same rows, the { $metric } is { $reported }, and the assignment asks for at least { $expected }.
    .hint = The model must predict from what it learned in fit. Remove any code that changes its predictions.
score-too-low--chance = In the grader's run the { $metric } is { $reported }, and the assignment asks for at least { $expected }. Other random numbers may give another.
    .hint = Set random_state in the split and in the model, so that every run gives the same.
target-leak--filled = The gaps in “{ $column }” are filled with a value that depends on the row's answer, so they give the answer away.
    .hint = The answer is not known for a new row. Fill every gap in the column with the same value, such as the mean of the training rows.
target-leak--mixed = The features are made from a table that includes “{ $column }”, so the answer is mixed into them.
    .hint = Leave “{ $column }” out before you scale the table or reduce it with PCA.
no-figure--line = The fitted line is never drawn.
    .hint = Work out the line's height at each x, and pass both to plt.plot after plt.scatter.
no-figure--clusters = The clusters are never drawn.
    .hint = Draw the points with plt.scatter, and pass the clusters as c=.
no-figure--any = The model's predictions are never drawn.
    .hint = Draw them against the true values with plt.scatter.
figure-unchecked--any = The grader cannot tell whether this cell's picture shows the model.
    .hint = Also draw the model's predictions or clusters with Matplotlib, in a cell of its own.
wrong-figure--line = The line in this picture is not the one that was fitted in cell { $fit }.
    .hint = Pass both x and the heights to plt.plot, work them out from what the fit returned, and check the order: polyfit gives the slope first, then the intercept.
wrong-figure--lecture-line = The line in this picture is the lecture's, from cell { $drawn }, over the assignment's points.
    .hint = Store the result of the new fit in the variables that you draw with.
wrong-figure--lecture-centres = The centres in this picture are the lecture's, from cell { $drawn }.
    .hint = Take cluster_centers_ again after the new fit.
wrong-figure--colours = This is shown as the clustering, but its points are coloured by { $column }, not by the clusters that the model found.
    .hint = Pass the model's labels_ as c=.
wrong-figure--centres = The centres in this picture lie away from their points.
    .hint = Draw both with the same columns, in the same order and unit. inverse_transform undoes a scaler.
wrong-figure--variance = The curves are drawn with the variances in place of the standard deviations.
    .hint = covariances_ holds variances. Pass their square roots to norm.pdf.
wrong-figure--range = The curves are drawn over the lecture's range of values, so none of the assignment's can be seen.
    .hint = Make the x values run from the smallest to the largest of the new data.
metric-wrong--formula = The { $metric } is shown as { $reported }, but it works out to { $expected }.
    .hint = Compare the formula with the definition, and check that the true values and the predictions have the same .shape and belong to the same rows.
metric-wrong--unsupported = The { $metric } is typed in as { $reported }, and the notebook never tests the model on the rows that it kept back.
    .hint = Predict those rows, and print a value that the code works out.
metric-wrong--other-model = The { $metric } shown here, { $reported }, is that of another model. This one's is { $expected }.
    .hint = The variable that you print is left over from the other model. Use the new one.
metric-wrong--other-clusters = The { $metric } of { $reported } is not that of the model's clusters, which is { $expected }.
    .hint = Pass the clusters that the model found, such as labels_, as the second argument.
test-rows-seen--untested = Rows are kept back for testing, but the result that is shown is that of the training rows.
    .hint = Predict the rows that you kept back, and compare with their true values.
lecture-model = No model was fitted on the lecture's example.
    .label = Lecture: model
    .hint = Work through the lecture's example above the assignment.

## The data

data-altered = “{ $column }” differs from the assignment's data (rows affected: { $count }). For example, the row with index { $row } should hold { $value }.
    .label = Data differs
    .hint = Compare this line with the assignment's table. A slip in typing or converting a value is the usual cause.
data-altered--rows-missing = The assignment's table has { $size } rows, and not all of them were entered. Row { $row }, for one, is missing.
    .hint = Copy the whole table again. len( ) of it should be { $size }.
too-few-rows = The model is fitted on only { $rows } of the { $size } rows. At least { $least } are needed.
    .label = Too few rows
    .hint = Some rows are lost here or above. Print len( ) of the table after each step to see where.
too-few-rows--split = { too-few-rows }
    .hint = test_size is the part that is kept back, and a whole number there counts rows. The training part is returned first.
too-few-rows--test-part = The model is fitted on the test part, which is only { $rows } of the { $size } rows.
    .hint = Fit on the training part, and keep the test part for scoring.
wrong-split = The assignment asks for rows to be kept back for testing, but the model is fitted on all of them.
    .label = Rows not split as required
    .hint = Pass only the training part to fit. train_test_split divides the rows, if you have not yet.
wrong-split--size = The assignment asks for { $wanted } rows to be kept back for testing, but { $count } are.
    .hint = Change how many rows you take. In train_test_split, that is test_size.
wrong-split--reversed = The training and test parts seem to have changed places: { $count } rows are kept back for testing, instead of { $wanted }.
    .hint = train_test_split returns the training part first, and test_size is the part that is kept back.
wrong-split--unshuffled = The assignment asks for the rows to be shuffled before they are divided, but they are taken in order.
    .hint = Divide them with train_test_split, which shuffles unless it is given shuffle=False.
wrong-split--shuffled = The assignment asks for the rows to be divided in their order, but they are shuffled.
    .hint = Take the first rows as they come. train_test_split does so with shuffle=False.
wrong-split--all-rows = The assignment asks for a model of all the rows, but { $count } are kept back.
    .hint = Pass the whole table to fit.
prepared-differently = The rows to predict are not prepared in the same way as the training rows.
    .label = Rows prepared differently
    .hint = Put them through the very same steps as the training rows.
prepared-differently--order = The columns to predict from are in a different order than in training. So “{ $column }” gets another column's values.
    .hint = The model reads values by position. Give them in this order: { $columns }.
prepared-differently--scale = “{ $column }” has a different scale in prediction than in training. So the predictions are unreliable.
    .hint = Put the rows to predict through the same scaler or formula as the training rows.
prepared-differently--labels = The rows given to predict are made from the labels, not from the features.
    .hint = Prepare the test rows' features as you did the training rows', and pass those.
prepared-differently--steps = The rows to predict did not go through the same steps as the training rows. So the predictions are unreliable.
    .hint = Give both the same scaling and the same PCA. Fit each step on the training rows, and only call transform for the others.
prepared-differently--new-rows = A scaler or a similar step is fitted again on the rows to predict, so they are not prepared as the training rows were.
    .hint = Fit it once, on the training rows. For new rows, use transform instead of fit_transform.
prepared-differently--rescaled = The rows to predict are scaled by their own mean and spread, not by the training rows'. That changes the predictions.
    .hint = Fit the scaler once, on the training rows. For other rows, use transform instead of fit_transform.
prepared-differently--coding = “{ $column }” is turned into other numbers for prediction than it was in training.
    .hint = Look at how the training table codes “{ $column }”, and use the same numbers. Converting once, before the rows are divided, is the surest way.
prepared-differently--described = This row is described as “{ $level }”, but in training its number for “{ $column }” stood for something else.
    .hint = Display the training table, and see which number “{ $level }” has in “{ $column }”.
prepared-on-test-rows = { $estimator } is fitted on rows that include the test rows. Nothing is deducted.
    .label = Preparation saw the test rows
    .hint = Divide the rows first and fit it on the training rows. For the test rows, only call transform.
prepared-on-test-rows--search = { $estimator } chose the settings with all the rows, so the test figure may be a little too good. Nothing is deducted.
    .hint = Divide the rows first, and give only the training rows to the search.
prepared-on-test-rows--oversampled = Rows were made up by oversampling before the table was divided, so some test rows are near copies of training rows. Nothing is deducted.
    .hint = Divide the rows first, and oversample only the training rows.
prepared-on-test-rows--statistic = The data is prepared with a { $estimator } of rows that include the test rows. Nothing is deducted.
    .hint = Divide the rows first. Take the value from the training rows, and use that same value for the test rows.
prepared-on-test-rows--chosen = The best model or setting is chosen by its score on the test rows, so that score may be a little too good. Nothing is deducted.
    .hint = Choose with cross-validation or a validation set, and use the test rows only once, at the end.
prepared-on-test-rows--rescaled = The rows to predict are scaled by their own mean and spread, not by the training rows'. Nothing is deducted.
    .hint = Fit the scaler once, on the training rows. For other rows, use transform instead of fit_transform.
scaler-unused = What { $estimator } returns never reaches the model, which is fitted on the unscaled values. Nothing is deducted.
    .label = Scaled values not used
    .hint = If you meant to use them, pass the result of fit_transform to fit. Trees and forests need no scaling.
class-absent = The model is tested on rows of “{ $level }”, but was fitted on none, so it can never get them right. Nothing is deducted.
    .label = A class is not in the training rows
    .hint = The table may be sorted by class. Shuffle it before dividing it. train_test_split with stratify puts every class in both parts.
sample-answers = The labels that this is compared with follow from “{ $attribute }” alone. They look like a sample answer. So the figure does not say how often the model is right. Nothing is deducted.
    .label = Compared with a sample answer
    .hint = To measure the model, keep back some rows whose true labels are known, or submit the predictions.
data-unclear = It is not clear whether “{ $column }” holds the assignment's values in every row.
    .label = Data could not be checked
    .hint = Pass the table to fit as a DataFrame, with its index and column names.
rows-added = The { $noun } is also fitted on rows that are not in the assignment's data ({ $count }). Nothing is deducted.
    .label = Rows added
missing-feature = “{ $column }” is not among the features.
    .label = Attribute left out
    .hint = Keep this column: do not drop it, and include it where you pick the columns. If it holds words, turn them into numbers, as pd.get_dummies does.
missing-feature--emptied = “{ $column }” is among the features, but its values have been lost. It is now the same in every row.
    .hint = Display the column after this line. map gives NaN for every value that is not spelled exactly as one of its keys, and so does running it twice.
missing-feature--optional = Not used as a feature: { $column }. That is fine if you meant it.
    .hint = You could try adding it to see how the { $noun } changes.
feature-unclear = It is not clear whether “{ $column }” is used.
    .label = Attribute could not be checked
    .hint = Keep “{ $column }” as a column of its own, beside any that you make from it.
identifier-feature = “{ $column }” only numbers the rows, yet it is among the features.
    .label = Row number used as a feature
    .hint = A row number says nothing about new data. Leave this column out.

## The drawing

no-figure = The assignment's tree is never drawn.
    .label = Not drawn
    .hint = After fitting, pass the tree to plot_tree.
wrong-figure = This draws the tree from cell { $drawn }, not the assignment's tree from cell { $fit }.
    .label = Something else drawn
    .hint = Check which variable you pass to the drawing function.
no-figure--blocked = This cell stopped early, so the { $noun } was never drawn.
    .hint = Fix what stopped it. Then run all cells from the top, and save.
no-figure--unshown = { $function } makes a drawing of the tree, but the notebook never shows it.
    .hint = { $function ->
        [export_text] export_text only returns the text. Print it.
        [export_graphviz] export_graphviz only writes a description. Pass that to graphviz.Source and display it, or use plot_tree.
       *[plot_tree] Call plt.show() before the figure is closed or cleared.
    }
figure-unchecked = The grader cannot check the way that this cell draws the tree.
    .label = Drawing could not be checked
    .hint = Also draw the tree with plot_tree, in a cell of its own.
figure-unchecked--blocked = This cell cannot run on the grading machine, so the drawing could not be checked.
    .hint = Also draw it with Matplotlib or plot_tree, in a cell of its own.
unnamed-features = The drawing shows numbers such as x[0] instead of column names.
    .label = Drawing without names
    .hint = Pass the column names as feature_names to make it easier to read.
wrong-feature-names = The split that the drawing calls “{ $name }” really splits on “{ $actual }”.
    .label = Wrong feature names
    .hint = feature_names must list the columns that you passed to fit, in the same order. That table's .columns is always right.
wrong-feature-names--overwritten = The table's column “{ $name }” really holds “{ $actual }”, so the drawing misnames its split.
    .hint = Display the table after this line, and compare each column's name with its values.
wrong-class-names = The drawing's class names ({ $names }) do not follow the tree's own order ({ $order }).
    .label = Wrong class names
    .hint = List class_names in the order of the tree's classes_, smallest value first.
wrong-class-names--foreign = The drawing's class names ({ $names }) are not this tree's classes ({ $order }).
    .hint = Were they copied from another example? Give class_names the names of this tree's classes, in that order.
wrong-class-names--report = The report's class names ({ $names }) do not follow the order of its rows ({ $order }).
    .hint = List target_names in the order of the labels, smallest value first.
wrong-class-names--matrix = The confusion matrix's class names ({ $names }) do not follow the order of its rows and columns ({ $order }).
    .hint = confusion_matrix lists the labels smallest value first, unless it is given labels=. Name them in the same order.

## Metrics

metric-wrong = The { $metric } is shown as { $reported }, but it works out to { $expected }.
    .label = Wrong metric
    .hint = Check the top and bottom of the fraction, and that the labels and predictions belong to the same rows.
metric-wrong--exchanged = The { $metric } is shown as { $reported }, but it works out to { $expected }. FP and FN seem to have changed places.
    .hint = Precision is TP / (TP + FP), and recall is TP / (TP + FN). TP counts right predictions of class 1, FP wrong ones, and FN the rows of class 1 that were missed.
metric-wrong--typed = The { $metric } is typed in as { $reported }, but the model's is { $expected }.
    .hint = Print a value that the code works out, instead of typing a number. Then it stays right when the model changes.
metric-wrong--other-metric = The { $reported } that is shown as the { $metric } is really the { $other_metric }.
    .hint = Check which function, scoring or variable stands beside each name that you print.
metric-wrong--squared = { metric-wrong--other-metric }
    .hint = A standard deviation is the square root of a variance, and RMSE is that of MSE. np.sqrt takes the root.
metric-wrong--other-labels = The predictions are not compared with these rows' true labels, so the { $metric } comes out as { $reported } instead of { $expected }.
    .hint = Pass the true labels of the very rows that you predicted, in the same order.
metric-wrong--stale = The { $metric } shown here, { $reported }, is that of the lecture's example. That of the assignment's { $noun } is { $expected }.
    .hint = The variable that you print, or the data that you score, is left over from the lecture's cells. Use the new one.
metric-wrong--broadcast = The { $metric } is shown as { $reported }, but it works out to { $expected }. Every prediction seems to be compared with every label.
    .hint = Print .shape of the predictions and of the labels. If one is (n, 1) and the other (n,), flatten it with .ravel() before comparing.
metric-wrong--errors = The { $reported } that is shown as the { $metric } is the share of wrong answers. The { $metric } is { $expected }.
    .hint = Count the rows where the prediction and the label are equal.
metric-wrong--held-out = The { $metric } of { $reported } is labelled as that of the training rows, but it is worked out on the test rows.
    .hint = Either change the label, or pass the training rows.
metric-wrong--axes = The confusion matrix's axes are labelled the wrong way round: its rows are the { $rows ->
        [actual] true classes
       *[predicted] predictions
    }.
    .hint = confusion_matrix(true, predicted) has the true classes down the side (y, index) and the predictions across (x, columns).
test-rows-seen = This is shown as a test result, but the model was fitted on those very rows. So it says nothing about new data.
    .label = Tested on training rows
    .hint = Pass only the training part to fit. That goes for a search's fit too.
test-rows-seen--split-later = The data is divided here, but the model was already fitted on all of it in cell { $fit }. So the test result says nothing about new data.
    .hint = After dividing the data, fit the model again on the training part.
test-rows-seen--other-rows = This is shown as a test result, but { $count } of the { $size } rows that it scores were used for fitting.
    .hint = For a test figure, predict the rows that you kept back, and compare with their labels.
test-rows-seen--overlap = { $count } of the { $size } test rows are also among the training rows, so the test figure is too good.
    .hint = Divide the table once, as train_test_split does, so that no row is in both parts.
test-rows-seen--copied = Rows are copied before the table is divided, so { $count } of the { $size } test rows are also among the training rows.
    .hint = Divide the table first, and copy only training rows.
test-rows-seen--no-split = This is shown as a test result, but it scores the same rows that the model was fitted on.
    .hint = Call it the training figure, or keep some rows back with train_test_split and score those.
test-rows-seen--exchanged = The training and test figures are shown under each other's names.
    .hint = Check which rows, or which variable, stands beside each label that you print.
percent-sign = { $reported } is a fraction with a percent sign. As a percentage it is { $meant }. Nothing is deducted.
    .label = Fraction shown as a percentage
    .hint = Multiply by 100, or leave the sign out. The format `:.1%` does both the multiplying and the sign.
text-differs = The text gives the { $metric } as { $reported }, which no model in the notebook has. Nothing is deducted.
    .label = Text differs from the results
    .hint = Run all cells again, and bring the text up to date with their output.
text-differs--first-split = The text says that the first split is on “{ $name }”, but it is on “{ $actual }”. Nothing is deducted.
importance-names = The importance of { $value } that is shown for “{ $name }” belongs to “{ $actual }”. Nothing is deducted.
    .label = Importances under other names
    .hint = feature_importances_ follows the columns that were passed to fit. Take the names from that table, and sort names and values together.
metric-arguments-swapped = The labels and predictions are passed the wrong way round, so the { $metric } comes out as { $reported } instead of { $expected }.
    .label = Metric arguments swapped
    .hint = scikit-learn's metrics take the true labels first and the predictions second.
handout-labels = Your { $metric } ({ $reported }) follows the handout's example. That example puts three counts in the wrong places. The right value is { $expected }. Nothing is deducted.
    .label = Followed the handout's error
    .hint = confusion_matrix returns [[TN, FP], [FN, TP]]. T and F say whether a prediction was right. P and N say whether it was class 1 or class 0.
metric-mislabelled = The { $reported } that is labelled { $metric } is the accuracy. Nothing is deducted.
    .label = Metric under another name
    .hint = Accuracy is the share of all predictions that are right. Precision counts only the predictions of class 1.
metric-unclear = It is not clear which { $noun } and rows the { $metric } of { $reported } describes. Nothing is deducted.
    .label = Metric could not be checked
metric-unclear--unfounded = The { $metric } of { $reported } is typed in as a result of cross-validation, and no cross-validation in the notebook gives it. Nothing is deducted.
    .hint = Work it out with cross_val_score, and print what that returns.
metric-mislabelled--other-kind = What is shown as the { $other_metric } is the { $metric }. This kind of model has no { $other_metric }. Nothing is deducted.
    .hint = score returns the accuracy of a classifier, and the R² of a regression. Call the value by its own name.
metric-mislabelled--variable = The variable is called { $name }, but it holds the { $metric }. Nothing is deducted.
    .hint = Check that you called the function that you meant. If you did, give the variable that metric's name.
metric-corrected = The { $metric } here ({ $reported }) is wrong, but a later cell gets it right.
    .label = Metric corrected later
experiment-metric = For a { $noun } that is not the graded one, the { $metric } is shown as { $reported } but works out to { $expected }. Nothing is deducted.
    .label = Wrong metric in an experiment
experiment-metric--swapped = For a { $noun } that is not the graded one, the labels and predictions are passed the wrong way round, so the { $metric } comes out as { $reported } instead of { $expected }. Nothing is deducted.
    .hint = scikit-learn's metrics take the true labels first and the predictions second.
result-repeated = This shows an earlier model's { $metric } again, and that of the model from cell { $fit } is never shown. Nothing is deducted.
    .label = An earlier result is shown again
    .hint = If you copied this code, change its variables to those of the new model.
result-repeated--left-over = This { $metric } is that of the last setting that the loop in cell { $fit } tried. Nothing is deducted.
    .hint = After a loop, its variables hold the last round's model and predictions. Fit again with the setting that you choose, and use that model.
model-misnamed = The result shown under “{ $title }” is that of the { $estimator } from cell { $fit }. Nothing is deducted.
    .label = Result under another model's name
    .hint = If you copied this code, change either the title or the variables.
auc-of-classes = This ROC curve or AUC is worked out from the classes that predict returns, so it has only one threshold. Nothing is deducted.
    .label = AUC of predicted classes
    .hint = Pass the probability of class 1, as in predict_proba(X_test)[:, 1].
metric-missing = The assignment asks for the { $metric }, and it was not found.
    .label = Required metric missing
    .hint = Use the function in sklearn.metrics, or work it out yourself and print it as “{ $metric }: value”.
metric-missing--lecture-model = The assignment's rows are given to the lecture's model, so the { $metric } of the model from cell { $fit } is never worked out.
    .hint = Call predict or score on the variable that holds the new model.
metric-missing--typed = The { $metric } is typed in here, and never computed.
    .hint = Compute it from the model's predictions, and show that result.
metric-missing--blocked = This cell stopped early, so the { $metric } was never worked out.
    .hint = Fix what stopped it. Then run all cells from the top, and save.
metric-unchecked = The assignment asks for the { $metric }, and the grader could not confirm it for the graded { $noun }.
    .label = Required metric could not be checked
    .hint = In a cell of its own, pass the true labels and your { $noun }'s predictions to the function in sklearn.metrics.
metric-unlabelled = What looks like the { $metric } is printed without a name.
    .label = Metric without a name
    .hint = Print it as “{ $metric }: value”, so that a reader knows what it is.

## Saved outputs and order

saved-differs = The random seed is fixed, yet a fresh run gives a different { $metric } ({ $reported }) from the saved output. Nothing is deducted.
    .label = Differs from the saved output
    .hint = Run all cells again and save before you hand in.
outputs-missing = The notebook was saved without this cell's output.
    .label = Outputs not saved
    .hint = In the notebook settings, make sure that outputs are kept. Then run all cells and save.
out-of-order = The notebook does not work from top to bottom. It was graded in the order in which it was run: cells { $order }.
    .label = Cells out of order
    .hint = Move the cells into that order, restart the session, and run all cells.

## Running

cell-error = This cell stopped with an error: { $error }
    .label = A cell fails
    .hint = { $cause ->
        [text-column] A column still holds words. Turn it into numbers with pd.get_dummies first.
        [gaps] { $columns ->
            [none] The data still has missing values (NaN).
           *[other] There are still missing values (NaN) in: { $columns }.
        } Fill them with fillna, in the test data too.
        [file] There is no such file. Check its name, and hand it in with the notebook. A small table can be typed into a cell instead.
        [full-width] Is there a full-width space or symbol, such as （ or ，? Retype it in half-width.
        [indent] Check that the spaces at the start of the lines match.
        [syntax] Look for an unclosed bracket or quote, or a missing comma or colon.
        [name] Is the name spelled right, and is it defined in a cell above this one?
        [column] Is there a column of that name? get_dummies renames columns; look at .columns.
        [not-fitted] Call fit before you use the model.
        [lengths] The two arguments have different numbers of rows. Are training and test data mixed up?
        [columns-differ] Pass the same columns, in the same order, as when you fitted the model.
        [continuous] The target does not hold class labels. Check the second argument of fit.
        [shape] scikit-learn needs a table. For one item of data, write [[1, 2, 3]] with two brackets. For one column, pass x.reshape(-1, 1) or df[["x"]].
        [list] A Python list cannot do arithmetic. Turn it into an array with np.array first.
        [import] Check the spelling of what you import.
        [removed] This way of writing it has been removed from the library. Use its replacement.
       *[other] Read the error's last words, and compare them with the line that stopped. Print the values that this line uses.
    }
chance-error = A fresh run stopped here with an error ({ $error }). Other random numbers may be to blame, so nothing is deducted.
    .label = Error that may be chance
    .hint = Set random_state to get the same result every time.
ran-on-colab = This cell ran without an error when it was saved, but not on the grading machine ({ $error }). Nothing is deducted for that.
    .label = Ran on Colab, but not here
    .hint = Restart the session and run all cells, to see that it still works. Hand in any file of your own that it needs.
ran-on-colab--library = { $call } ran when it was saved, but fails with the libraries of the grading machine ({ $error }). Nothing is deducted for that.
    .hint = Another version of the library may have accepted it. Restart the session and run all cells, to see that it still works.
ran-on-colab--column = { $call } ran when it was saved, but a fresh run does not find the column or label ({ $error }). Nothing is deducted for that.
    .hint = Restart the session and run all cells. Is that column made in a cell above this one?
ran-on-colab--saved-order = { $call } fails here when the cells run from top to bottom, so they were run in the order in which they were saved. Nothing is deducted for that.
    .hint = Restart the session and run all cells. If it fails there too, move the cells that prepare its data above it.
other-file = Your own { $name } was not handed in, so this cell got the course's { $given }. That seems to have other columns or values ({ $error }). Nothing is deducted for that.
    .label = Given another data file
    .hint = Use the file that the course hands out, or hand in your own { $name } with the notebook.
other-file--doubt = Your own { $name } was not handed in, so the notebook got the course's { $given }. The two may differ, so your instructor will check the findings about the data.
file-stood-in = { $asked } was not handed in, so the course's { $given } took its place.
    .label = The course's file was used
file-stood-in--rebuilt = Your own { $asked } was not handed in, so the course's { $given } took its place, with the columns that the saved output shows.
removed-api = { $old } no longer exists. Use { $new } instead.
    .label = Removed API
removed-api--ran = { $old } worked with an older library, and was graded as it worked there. Nothing is deducted. Today, write { $new }.
needs-input = This cell waits for a person, so that part was skipped. Nothing is deducted for that.
    .label = Waits for input
    .hint = Run the cell, type your answer, and save the notebook with that output. Or write the value into the code.
needs-input--replayed = This cell asks for input. It was given the answers that its saved output shows.
    .hint = {""}
missing-on-grader = The grading machine does not have { $name }, so that part did not run. Nothing is deducted for that.
    .label = Missing on the grading machine
missing-on-grader--stand-in = The grading machine does not have { $name }. A stand-in took its place so that the rest could run, and what it shows is not real. Nothing is deducted.
colab-extra = Installing the grader with its “colab” extra adds xgboost, lightgbm, statsmodels, plotly, polars, pyarrow, imbalanced-learn, yellowbrick, sympy and tabulate.
missing-data = The file { $name } is not on the grading machine, so that part did not run.
    .label = Data file missing
    .hint = If it is your own file, hand it in with the notebook.
needs-network = There is no internet during grading ({ $name }), so that part did not run.
    .label = Needs the network
blocked = This cell does something that is not allowed during grading ({ $name }), so that part did not run.
    .label = Blocked operation
timeout = This cell did not finish in time.
    .label = Out of time
    .hint = Look for a loop that never ends, or a search that is too large.
timeout--notebook = The notebook as a whole ran out of time in this cell.
out-of-memory = This cell ran out of memory.
    .label = Out of memory
    .hint = Does it build a huge array, or a list that never stops growing?
crashed = Python ended in this cell.
    .label = Python ended
    .hint = Remove anything that ends the session, such as exit() or quit().
process-limit = This cell started too many processes.
    .label = Too many processes
    .hint = This assignment needs no other processes.
disk-limit = This cell wrote too much to disk.
    .label = Too much written
    .hint = Does a loop keep writing to a file?
output-capped = There was so much output that the rest was left out.
    .label = Much output
evidence-capped = There were so many fits and predictions that some were not recorded.
    .label = Not everything recorded
unrecorded = The grader failed to record a step of this cell. The fault is the grader's.
    .label = A step was not recorded

## The lecture's example, and the instructor's own checks

lecture-entropy = The entropy of the lecture's example was not found.
    .label = Lecture: entropy
    .hint = For each class's share p, work out −p × log2(p), and add them up.
lecture-entropy--wrong = The entropy of the lecture's example is { $expected }, which is not shown anywhere. This cell shows { $reported }.
lecture-gain = The information gain of the lecture's example was not found.
    .label = Lecture: information gain
    .hint = From the entropy before the split, subtract each part's entropy weighted by its share of the rows.
lecture-gain--wrong = The gains of the lecture's example are { $expected }, and none is shown anywhere. This cell shows { $reported }.
lecture-tree = No tree was fitted on the lecture's example.
    .label = Lecture: tree
    .hint = Turn the lecture's table into dummy columns, and pass it to fit.
custom-check = { $message }
    .label = The rubric's own check
    .hint = { $hint }
check-failed = The check for “{ $criterion }” could not run ({ $error }). The notebook is not at fault.
    .label = A check failed to run
instructor-checks = Your instructor checks “{ $title }” after you hand in. The self-check cannot.
    .label = Checked by the instructor

## Not graded

not-submitted = Nothing was handed in.
    .label = Not handed in
grader-error = The grader itself failed, so there is no score. The notebook is not at fault.
    .label = Grader failed
unreadable = The notebook could not be read.
    .label = Unreadable
    .hint = In Colab, choose File → Download → Download .ipynb, and hand in that file.
unreadable--empty = The file is empty.
unreadable--damaged = The file is cut short or damaged.
unreadable--encoding = The file is not in UTF-8. It seems to have been saved again in an editor.
unreadable--not-notebook = The file is not a notebook.
unreadable--pdf = The file holds a PDF, not a notebook.
unreadable--web-page = The file holds a web page, not a notebook.
unreadable--too-large = The file is larger than the limit of { $detail } MB.
    .hint = Clear any very large outputs and save it again.
unreadable--too-long = The notebook has more than { $detail } cells, or far too much code.
    .hint = Delete the cells that are not part of the assignment, and save it again.
unreadable--no-access = The file could not be opened ({ $detail }).
unreadable--link = The file is a symbolic link that may lead outside the submission, so it was not read.
unreadable--archive-broken = The zip file is damaged or has a password.
unreadable--archive-size = The zip file holds more than the limit of { $detail } MB, or too many files.
unreadable--archive-depth = The zip files are nested more than { $detail } deep.
unreadable--archive-path = A name in the zip file points outside it ({ $detail }), so it was not read.
unreadable--nothing = The submission's folder is empty.
unreadable--only-pdf = A PDF arrived ({ $detail }), but no notebook.
unreadable--only-script = A Python script arrived ({ $detail }), but no notebook.
unreadable--only-link = Only a share link arrived ({ $detail }), but no notebook.
unreadable--no-notebook = There is no notebook among the files that arrived ({ $detail }).
