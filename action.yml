name: floodmark
description: Fail a change whose numbered record collides with one on the base or on another branch.
branding:
  icon: hash
  color: blue

inputs:
  args:
    description: More options for `floodmark doctor --ci`, separated by spaces.
    default: ""
  working-directory:
    description: The project's folder within the checkout.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false # the job's later steps keep their own Python

    - id: install
      name: Install floodmark
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$RUNNER_TEMP/floodmark"
        "$PYTHON" -I -m venv "$venv"
        installed="$venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then installed="$venv/Scripts/python"; fi
        "$installed" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$installed" >> "$GITHUB_OUTPUT"

    - name: Check the records
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        ARGS: ${{ inputs.args }}
      # With -P, no file of the pull request is imported in place of ours.
      run: |
        read -r -d '' -a words <<< "$ARGS" || true
        "$PYTHON" -P -m floodmark doctor --ci "${words[@]}"
