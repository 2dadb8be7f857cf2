# A `command` agent that plays shell steps. See `World::script`.
steps=$1
export NOTES=$2
name=$SERENO_ROLE-${SERENO_FEATURE:-}

call=0
while [ -e "$NOTES/$name.$call.prompt" ]; do call=$((call + 1)); done
cat > "$NOTES/.$name"
mv "$NOTES/.$name" "$NOTES/$name.$call.prompt"

result() { printf '%s' "$1" > "$SERENO_RESULT"; }
case $SERENO_ROLE in
    reviewer | security) result '{"verdict": "approve"}' ;;
    implementer) result '{"works": "what was asked"}' ;;
    *) result '{}' ;;
esac

while [ "$call" -gt 0 ] && [ ! -e "$steps/$name.$call" ]; do call=$((call - 1)); done
if [ -e "$steps/$name.$call" ]; then . "$steps/$name.$call"; fi
