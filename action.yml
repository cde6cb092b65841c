name: grader
description: Checks a scikit-learn notebook, uploads the report and outputs the score.

inputs:
  notebook:
    description: The notebook, or a folder that holds it.
    default: "."
  rubric:
    description: A rubric's name or path. Empty for the package's default.
    default: ""
  min-score:
    description: The pass mark. Empty for the rubric's.
    default: ""
  data:
    description: A file or folder that the notebook may read.
    default: ""
  lang:
    description: The language of the feedback, ja or en.
    default: ja
  package:
    description: What pip installs the grader from, such as a kit's ./KIT.whl[pinned]. Empty for this action's own source.
    default: ""

outputs:
  score:
    description: The points earned. Empty if the notebook could not be graded.
    value: ${{ steps.check.outputs.score }}
  pending:
    description: The points that wait for the instructor.
    value: ${{ steps.check.outputs.pending }}
  max-score:
    description: The full score.
    value: ${{ steps.check.outputs.max-score }}
  passed:
    description: Whether the score reaches the pass mark, true or false.
    value: ${{ steps.check.outputs.passed }}

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v7
      with:
        python-version: "3.13"
    - name: Install Graphviz, which Colab has
      shell: bash
      run: |
        command -v dot >/dev/null || (sudo apt-get update -qq && sudo apt-get install -y -qq graphviz) ||
          echo "Graphviz could not be installed, so its pictures will be placeholders."
    - name: Install the grader
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: |
        python -P -m venv "$RUNNER_TEMP/grader"
        "$RUNNER_TEMP/grader/bin/pip" install --quiet -- "${PACKAGE:-${GITHUB_ACTION_PATH}[colab]}"
    - name: Check the notebook
      id: check
      shell: bash
      env:
        NOTEBOOK: ${{ inputs.notebook }}
        RUBRIC: ${{ inputs.rubric }}
        MIN_SCORE: ${{ inputs.min-score }}
        DATA: ${{ inputs.data }}
        LANGUAGE_CODE: ${{ inputs.lang }}
      run: |
        "$RUNNER_TEMP/grader/bin/grader" check --format github --report "$RUNNER_TEMP/report.html" \
          --lang="$LANGUAGE_CODE" ${RUBRIC:+"--rubric=$RUBRIC"} ${MIN_SCORE:+"--min-score=$MIN_SCORE"} \
          ${DATA:+"--data=$DATA"} -- "$NOTEBOOK"
    - name: Upload the report
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        name: grader-report
        path: ${{ runner.temp }}/report.html
        if-no-files-found: ignore
        overwrite: true
