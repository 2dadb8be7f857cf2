#!/bin/sh
# loop.sh FEATURES SCRATCH VERIFY AGENT...: the baseline. It builds each feature as a plain script would, with no sandbox.
set -e
features=$1 scratch=$2 verify=$3
shift 3
export SERENO_RESULT="$scratch/result"
for SERENO_FEATURE in $(seq "$features"); do
    export SERENO_FEATURE
    branch=feature-$SERENO_FEATURE check="python3 -B -m unittest tests.test_fee$SERENO_FEATURE"
    git worktree add -q -b "$branch" "$scratch/tree"
    (
        cd "$scratch/tree"
        echo 'Write the tests.' | SERENO_ROLE=tester "$@"
        if $check; then exit 1; fi
        echo 'Make them pass.' | SERENO_ROLE=implementer "$@"
        $check
        eval "$verify"
        echo 'Review the change.' | SERENO_ROLE=reviewer "$@"
        git add -A
        git commit -qm "Add $branch"
    )
    git merge -q "$branch"
    git worktree remove "$scratch/tree"
done
echo 'Use the product.' | SERENO_ROLE=qa SERENO_FEATURE= "$@"
