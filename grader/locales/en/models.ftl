### The section on a model, and the words in its picture.

model = Your model
    .named = Your model: { $title }
    .yours = Yours
    .own = hand-written
    .which = { $estimator ->
        [hand-written] The fit that your own code makes
       *[other] The { $estimator } fitted
    } in cell { $cell } was graded (rows: { $rows }).
    .several = You fitted { $count } models of this kind on the assignment's data. The best one counts. Trying things out costs nothing.

picture-classes = Each dot is a training row, in the colour of its class.
    .regions = The background shows what the model answers at each place.
    .tested = Rings are test rows, and a cross marks each that the model got wrong.
picture-neighbours = Lines join one test row to the neighbours that vote on it (k = { $count }).
picture-line = The line is the model's prediction, and the thin strokes are its errors on the training rows.
    .tested = Rings are test rows.
picture-agreement = Each dot is a row. The nearer it lies to the dashed line, the better it is predicted.
picture-actual = { $name }, actual
picture-predicted = { $name }, predicted
picture-weights = Effect of each column (its weight × its standard deviation)
    .towards = Effect of each column (its weight × its standard deviation; positive is towards “{ $name }”)
    .sizes = Effect of each column (size of its weight × its standard deviation, averaged over the classes)
picture-importances = Importance of each attribute
picture-votes = Models that vote on each answer: { $count }
picture-stages = Stages, each correcting those before it: up to { $count }
picture-clusters = Each colour is a cluster, and diamonds mark the centres. Clusters are numbered from the left here, so your own numbers may differ.
picture-cluster = Cluster { $number }
    .none = No cluster
picture-size = Rows
picture-component = Component { $number }
picture-weight = Weight
picture-mean = Mean of { $name }
picture-deviation = Standard deviation of { $name }
picture-density = Density
picture-densities = The bars are the data. Each coloured curve is one component, and the dashed curve is their sum. Components are numbered from the left here, so your own numbers may differ.
picture-ellipses = Each ellipse lies two standard deviations from a component's mean.
