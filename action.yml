name: Evaluate the app
description: Builds the app in a sandbox, inspects it in Chromium, grades the change against its base, and reports the result.

inputs:
  target:
    description: The app's folder, or the URL of a running app. Empty to run only a suite.
    default: .
  command:
    description: "`run` for the app and the change, or `grade` for the change alone."
    default: run
  base:
    description: The commit to compare with. By default the base of the pull request or the merge queue. `none` for no comparison.
    default: ""
  fail-on:
    description: Fail on a finding of this severity or worse. By default as the configuration says.
    default: ""
  fail-under:
    description: Fail on a score below this. By default as the configuration says.
    default: ""
  args:
    description: Further flags for the command. Quotes group words, and nothing is expanded.
    default: ""
  cases:
    description: A folder of cases. With it, a suite runs too, and fails on a case that turned red.
    default: ""
  agent:
    description: The agent that the suite runs.
    default: ""
  suite-args:
    description: Further flags for the suite.
    default: ""
  working-directory:
    description: Where the commands run. The other paths start from here.
    default: .
  name:
    description: Names the artifact, the comment and the suite's history. Give each use in a repository its own.
    default: evaluator
  comment:
    description: Whether to keep a comment on the pull request.
    default: "true"
  token:
    description: For the comment. No other step gets it.
    default: ${{ github.token }}

outputs:
  score:
    description: From 0 to 100. Empty without a verdict.
    value: ${{ steps.show.outputs.score }}
  verdict:
    description: Such as ELITE or BROKEN. Empty without one.
    value: ${{ steps.show.outputs.verdict }}
  folder:
    description: Holds `junit.xml`, `results.sarif`, `fixes.txt`, the evidence under `run/`, and `suite/` and `dashboard/`.
    value: ${{ steps.install.outputs.folder }}
  dashboard:
    description: The name of the dashboard's artifact, for actions/deploy-pages. Empty where none was uploaded.
    value: ${{ steps.pages.outcome == 'success' && format('{0}-dashboard', inputs.name) || '' }}

# Every input reaches a script as a variable, so that none can become code.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v7
      id: python
      with:
        python-version: "3.11"
        update-environment: false # The app is built with the job's own Python.

    - name: Install the evaluator
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        home=$RUNNER_TEMP/evaluator-tool
        if [ ! -x "$home/bin/evaluator" ]; then
          # Without -I, Python would import from the working directory, which is the pull request's.
          "$PYTHON" -I -m venv "$home"
          "$home/bin/python" -I -m pip install --quiet --disable-pip-version-check \
            --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
        fi
        echo "program=$home/bin/evaluator" >>"$GITHUB_OUTPUT"
        echo "folder=$(mktemp -d "$RUNNER_TEMP/evaluator-XXXXXX")" >>"$GITHUB_OUTPUT"

    - name: Set up Chromium and the sandbox
      shell: bash
      env:
        EVALUATOR: ${{ steps.install.outputs.program }}
      run: |
        # Ubuntu denies bubblewrap its user namespace. Only a runner that is thrown away after the job is changed.
        limit=kernel.apparmor_restrict_unprivileged_userns
        if [ "$RUNNER_ENVIRONMENT" = github-hosted ] && [ "$(sysctl -n "$limit" 2>/dev/null)" = 1 ]; then
          sudo sysctl -w "$limit=0"
        fi
        "$EVALUATOR" setup

    - name: Find the base
      id: base
      if: inputs.target != '' && inputs.base != 'none'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GIVEN: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        [ -n "$GIVEN$EVENT_BASE" ] || exit 0
        fetch() {
          git fetch --quiet --no-tags "$@" && return
          echo "::error::The base could not be fetched. Give actions/checkout the input fetch-depth: 0."
          exit 2
        }
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          fetch --unshallow origin "$(git rev-parse HEAD)" '+refs/heads/*:refs/remotes/origin/*'
        fi
        if [ -n "$GIVEN" ]; then
          base=${GIVEN%%$'\n'*}
        elif [ -n "$EVENT_HEAD" ] && [ "$(git rev-parse --verify --quiet 'HEAD^2')" = "$EVENT_HEAD" ]; then
          # GitHub's trial merge. Its first parent may be newer than the base that the event names.
          base=$(git rev-parse 'HEAD^1')
        else
          git cat-file -e "$EVENT_BASE" 2>/dev/null || fetch origin "$EVENT_BASE"
          base=$EVENT_BASE...
        fi
        echo "ref=$base" >>"$GITHUB_OUTPUT"

    - name: Evaluate
      id: run
      if: inputs.target != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        EVALUATOR: ${{ steps.install.outputs.program }}
        FOLDER: ${{ steps.install.outputs.folder }}
        COMMAND: ${{ inputs.command }}
        TARGET: ${{ inputs.target }}
        BASE: ${{ steps.base.outputs.ref }}
        FAIL_ON: ${{ inputs.fail-on }}
        FAIL_UNDER: ${{ inputs.fail-under }}
        ARGS: ${{ inputs.args }}
      run: |
        case $COMMAND in
          run | grade) ;;
          *) echo "::error::The input command is run or grade." && exit 2 ;;
        esac
        if [ "$COMMAND" = grade ] && [ -z "$BASE" ]; then
          echo "::notice::This event has no base, so there is no change to grade."
          exit 0
        fi
        xargs --no-run-if-empty printf '%s\0' <<<"$ARGS" >"$RUNNER_TEMP/evaluator-args"
        mapfile -d '' flags <"$RUNNER_TEMP/evaluator-args"
        status=0
        "$EVALUATOR" "$COMMAND" ${BASE:+"--base=$BASE"} ${FAIL_ON:+"--fail-on=$FAIL_ON"} \
          ${FAIL_UNDER:+"--fail-under=$FAIL_UNDER"} "${flags[@]}" --out "$FOLDER/run" --junit "$FOLDER/junit.xml" \
          --sarif "$FOLDER/results.sarif" --fixes "$FOLDER/fixes.txt" -- "$TARGET" || status=$?
        echo "status=$status" >>"$GITHUB_OUTPUT"

    - name: Restore the suite's history
      if: inputs.cases != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/evaluator-history/${{ inputs.name }}
        key: ${{ inputs.name }}/history/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}/history/

    - name: Run the suite
      id: suite
      if: inputs.cases != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        EVALUATOR: ${{ steps.install.outputs.program }}
        FOLDER: ${{ steps.install.outputs.folder }}
        HISTORY: ${{ runner.temp }}/evaluator-history/${{ inputs.name }}
        CASES: ${{ inputs.cases }}
        AGENT: ${{ inputs.agent }}
        ARGS: ${{ inputs.suite-args }}
      run: |
        xargs --no-run-if-empty printf '%s\0' <<<"$ARGS" >"$RUNNER_TEMP/evaluator-args"
        mapfile -d '' flags <"$RUNNER_TEMP/evaluator-args"
        status=0
        "$EVALUATOR" suite ${AGENT:+"--agent=$AGENT"} --fail-on flips "${flags[@]}" --out "$FOLDER/suite" \
          --history "$HISTORY" -- "$CASES" || status=$?
        echo "status=$status" >>"$GITHUB_OUTPUT"
        if [ "$status" -le 1 ]; then
          "$EVALUATOR" dashboard "$HISTORY" "$FOLDER/suite" --out "$FOLDER/dashboard"
          if [ "$GITHUB_REF" = "refs/heads/$(jq -r .repository.default_branch "$GITHUB_EVENT_PATH")" ]; then
            echo "publish=true" >>"$GITHUB_OUTPUT"
          fi
        fi

    - name: Keep the suite's history
      if: steps.suite.outputs.publish == 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/evaluator-history/${{ inputs.name }}
        key: ${{ inputs.name }}/history/${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload the dashboard for Pages
      id: pages
      if: steps.suite.outputs.publish == 'true'
      uses: actions/upload-pages-artifact@v5
      with:
        name: ${{ inputs.name }}-dashboard
        path: ${{ steps.install.outputs.folder }}/dashboard

    - name: Keep the report
      id: upload
      if: ${{ !cancelled() && steps.install.outputs.folder != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.install.outputs.folder }}
        if-no-files-found: ignore
        overwrite: true

    - name: Show the result
      id: show
      if: ${{ !cancelled() && steps.install.outputs.folder != '' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        EVALUATOR: ${{ steps.install.outputs.program }}
        FOLDER: ${{ steps.install.outputs.folder }}
        RUN_STATUS: ${{ steps.run.outputs.status }}
        SUITE_STATUS: ${{ steps.suite.outputs.status }}
        STEPS_PASSED: ${{ github.action_status != 'failure' }}
        REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
        NAME: ${{ inputs.name }}
        COMMENT: ${{ inputs.comment }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        flags=()
        case $RUN_STATUS in "") ;; 0 | 1) flags+=("$FOLDER/run") ;; *) flags+=(--incomplete) ;; esac
        case $SUITE_STATUS in "") ;; 0 | 1) flags+=(--suite "$FOLDER/suite") ;; *) flags+=(--incomplete) ;; esac
        [ "$STEPS_PASSED" = true ] || flags+=(--incomplete)
        [ "${#flags[@]}" != 0 ] || exit 0
        [ "$COMMENT" != true ] || flags+=(--comment)
        "$EVALUATOR" github "${flags[@]}" "--name=$NAME" "--report-url=$REPORT_URL" ||
          echo "::warning::The result could not be shown in full. The gate does not depend on that."

    - name: Gate
      shell: bash
      env:
        RUN_STATUS: ${{ steps.run.outputs.status }}
        SUITE_STATUS: ${{ steps.suite.outputs.status }}
      run: |
        exit $((${RUN_STATUS:-0} > ${SUITE_STATUS:-0} ? ${RUN_STATUS:-0} : ${SUITE_STATUS:-0}))
