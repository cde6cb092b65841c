### Findings about what a fit computes, which are mostly about fits written by hand.

name-boundary = boundary
method-library = a library's ready-made fit
method-solver = a solver such as minimize
method-loop = a loop of your own
method-formula = a formula
method-own = code of your own

no-model--typed = The result is typed in here. No code works it out from the assignment's data.
    .hint = Compute it from the data, keep it in a variable, and use that variable.
by-hand--test-rows = The loop that trains this model is given a table with the test rows in it. The instructor will check whether it learns from them.
    .hint = Make a table of the training rows alone, and use only that inside the loop.
tree-unverified--own = Some splits of this tree are not the best by entropy or by the Gini index. The instructor will check whether that is meant.
    .hint = Try every column and every threshold at each node. Weight each side's impurity by its number of rows.

wrong-method = This fit is made by { $used }, but the assignment asks for { $wanted }.
    .label = Not the required method
    .hint = Work the fit out in the way that the assignment describes. This one may stay for comparison.
wrong-method--penalty = The assignment asks for { $wanted ->
        [l1] the lasso, which adds the absolute values of the weights to the error
       *[l2] ridge regression, which adds the squares of the weights to the error
    }. This fit adds { $used ->
        [l1] their absolute values
        [l2] their squares
        [sum] their plain sum, in which the signs cancel
       *[none] nothing
    }.
    .hint = Check the last term of the function that is minimised, and which function you pass on.
wrong-method--stale-folds = This cross-validates the lecture's data again, not the assignment's.
    .hint = Check which variables the function reads. They may be left over from the lecture's cells.
wrong-method--no-folds = The assignment asks for a cross-validation with { $wanted } folds, but the rows are never divided into folds.
    .hint = For each fold, fit on the other rows and measure the error on that fold. Then show the mean of those errors.

wrong-result = This fit's { $measure ->
        [log] log loss
       *[squares] sum of squared errors
    } is { $loss }, and the best fit's is { $least }.
    .label = Wrong result
    .hint = Compare each formula with its definition. np.cov divides by n − 1, and np.var by n.
wrong-result--other-curve = This fit is not of the polynomial that is asked for. Its sum of squared errors is { $loss }, and that polynomial's is { $least }.
    .hint = Look at the function that gives the curve. It may still be an earlier one with the same name.
wrong-result--sides = This boundary puts { $count } of the { $size } points on the wrong side.
    .hint = The scores must be positive for one whole class, and negative for the other. Look at the points in a plot, and choose other weights.
wrong-result--origin = This boundary passes through the origin, and puts { $count } of the { $size } points on the wrong side.
    .hint = Standardise both columns first. The origin then lies in the middle of the points.
wrong-result--direction = This direction is not the one that sets the two classes furthest apart.
    .hint = minimize looks for the smallest value, so give it the distance with a minus sign. Check too that the classes' means are those of the assignment's data.
wrong-result--flipped = The boundary is in the right place, but each side predicts the other class.
    .hint = Compare your labels with the assignment's. In the likelihood, rows with label 1 take p, and the others 1 − p.
wrong-result--uphill = Each step of this loop makes the loss larger.
    .hint = The sign of the update is the wrong way round. Subtract the gradient of the loss.
wrong-result--votes = The distances are right, but these predictions are not what the nearest rows vote for.
    .hint = Sort by distance with the smallest first, take the labels of those very rows, and pick the commonest.
wrong-result--splits = This tree does not choose the split with the largest gain.
    .hint = The gain is the impurity before the split, minus the weighted impurity after it. Keep the split where that is largest.

not-converged = The loop stops before it reaches the best fit. Its { $measure ->
        [log] log loss
       *[squares] sum of squared errors
    } is { $loss }, and { $least } is possible.
    .label = Stopped too early
    .hint = Check the learning rate and the number of steps. A mean in the gradient, in place of a sum, also makes every step smaller.
not-converged--steps = The loop takes { $steps } steps, and the assignment asks for { $wanted }. Its { $measure ->
        [log] log loss
       *[squares] sum of squared errors
    } is still { $loss }, and { $least } is possible.
    .hint = Change the number of steps. It may be left over from the lecture's example.
not-converged--solver = The search stops before it reaches the best fit. Its { $measure ->
        [log] log loss
       *[squares] sum of squared errors
    } is { $loss }, and { $least } is possible.
    .hint = Standardise the data first, or use the method that the lecture uses.
not-converged--unmoved = The solver returns the very values that it started from, even if it reports success.
    .hint = Around the start, the function is too flat for it to find a direction. Standardise the data first.
not-converged--centres = The centres are still moving. Another round would move some rows to other clusters.
    .hint = Repeat both steps, assigning the rows and taking the means, until the centres no longer change.

diverged = The values in this loop grow to infinity or become NaN.
    .label = Values grow without limit
    .hint = Check that the learning rate is the assignment's, and that the gradient is subtracted. A rate that is too large overshoots further at each step.
diverged--rate = The values in this loop grow to infinity or become NaN. Its learning rate is { $used }, and the assignment asks for { $wanted }.
    .hint = Change the rate before the loop. It may be left over from the lecture's example.
diverged--centres = A centre becomes NaN in this loop.
    .hint = The mean of no rows is NaN. Start from centres that lie among the data.
diverged--solver = The function that this solver is given returns NaN or infinity.
    .hint = Print the values that the function uses. The mean of no rows is NaN, so check that each class name is one of the assignment's.

wrong-split--folds = The assignment asks for { $wanted } folds, but this cross-validation has { $count }.
    .hint = Change the number of folds. In KFold, that is n_splits.
test-rows-seen--folds-training = Each error is measured on the rows that were used for fitting, not on the fold that was kept back.
    .hint = Fit on the training rows, and measure the error on the test rows.
test-rows-seen--folds-all-rows = Each curve is fitted on all the rows, so it has already seen the fold that tests it.
    .hint = Inside the loop, fit on the training rows only.
test-rows-seen--folds-reversed = Each curve is fitted on one fold and tested on all the others. It should be the other way round.
    .hint = The training rows come first in what KFold gives, and the test rows second.
test-rows-seen--own-rows = The rows that are predicted here are training rows, not the test rows.
    .hint = Predict the rows that you kept back, and compare with their labels.
test-rows-seen--neighbours = The neighbours seem to be searched among all the rows, so each test row finds itself.
    .hint = Measure the distances to the training rows only.
metric-missing--scores = The score of each point is never shown.
    .hint = Work out the dot product of the weights with each point, and print it.
metric-missing--boundary = The weights are found, but the boundary is never shown.
    .hint = Work out the x at which the probability is 0.5, and print it.
metric-wrong--boundary = The boundary is shown as { $reported }, but these weights give { $expected }.
    .hint = The boundary is where intercept + slope × x is 0. Solve that for x.
metric-wrong--count = The accuracy is shown as { $reported }, but { $hits } of the { $size } predictions are right, which is { $expected }.
    .hint = Divide the number of right predictions by the number of test rows.
wrong-figure--boundary = The line in this picture is not the boundary of your weights.
    .hint = The boundary is where the score is 0. Solve that for the second column: its slope is −w[0] / w[1].
no-figure--own-tree = The tree is built, but never shown.
    .hint = Print each node's question, and each leaf's answer.

picture-boundary = The line is the boundary between the classes.
picture-probability = The curve is the probability of the upper class, and the dashed line is the boundary.
picture-losses = The loss as the notebook recorded it, step by step.
    .step = Step
    .thousands = Step (thousands)
    .loss = Loss
    .logarithm = Loss (common logarithm)
trivial-model--own = This model gives the same answer whatever the input.
    .hint = Print what it learned. A very strong penalty, a single cluster, or as many neighbours as rows leaves it nothing to learn.
