### The section on a model, and the words in its picture.

model = あなたのモデル
    .named = あなたのモデル：{ $title }
    .yours = あなたのモデル
    .own = 自分で実装
    .which = セル { $cell } で学習した{ $estimator ->
        [hand-written] 自作のモデル
       *[other] {" "}{ $estimator }
    }（{ $rows } 行）を採点しました。
    .several = 課題のデータで学習したモデルは { $count } 個あります。課題の条件に最もよく合うものを採点しました。試しに作ったモデルで減点されることはありません。

picture-classes = 点は学習データで、色はクラスを表します。
    .regions = 背景の色は、その位置でのモデルの予測です。
    .tested = 白抜きの点はテストデータで、予測が外れたものに × を付けています。
picture-neighbours = テストデータの 1 つから、多数決に使われる { $count } 個の近傍へ線を引いています。
picture-line = 太い線はモデルの予測、細い線は学習データでの誤差（残差）です。
    .tested = 白抜きの点はテストデータです。
picture-agreement = 点が破線に近いほど、そのデータをよく予測できています。
picture-actual = { $name }（実際の値）
picture-predicted = { $name }（予測値）
picture-weights = 各列の影響（係数 × 標準偏差）
    .towards = 各列の影響（係数 × 標準偏差。正の値は「{ $name }」寄り）
    .sizes = 各列の影響（係数の大きさ × 標準偏差を、クラスについて平均した値）
picture-importances = 各属性の重要度
picture-votes = { $count } 個のモデルの予測を合わせて答えます
picture-stages = 前の段階の誤りを補いながら、最大 { $count } 段階で学習します
picture-clusters = 色はクラスタ、ひし形はその中心です。ここでは左から順に番号を付けているので、ノートブックの番号とは違うことがあります。
picture-cluster = クラスタ { $number }
    .none = クラスタ外
picture-size = 件数
picture-component = 成分 { $number }
picture-weight = 重み
picture-mean = { $name }の平均
picture-deviation = { $name }の標準偏差
picture-density = 確率密度
picture-densities = 棒はデータの分布、色の付いた曲線は各成分、破線はその合計です。成分には左から順に番号を付けているので、ノートブックの番号とは違うことがあります。
picture-ellipses = 楕円は、各成分の平均から標準偏差 2 つ分の範囲です。
