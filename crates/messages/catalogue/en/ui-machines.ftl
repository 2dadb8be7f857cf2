ui-machines-key-encrypted = Key stored encrypted

ui-machines-machines = Machines
ui-machines-machine = Machine
ui-machines-this-machine = This machine
ui-machines-help = A night can run on another machine that stays awake, so that you can close this one. Sereno reaches it with your own ssh, and opens no port.
ui-machines-add-a-machine = Add a machine
ui-machines-reached-by = How it is reached
ui-machines-by-ssh = Over ssh
ui-machines-by-command = Through a command, such as WSL
ui-machines-name = Name
ui-machines-name-help = What Sereno calls it
ui-machines-destination = Destination
ui-machines-destination-help = As you give it to ssh, or ssh://me@box:2222
ui-machines-command = Command
ui-machines-command-help = A prefix that runs a program there
ui-machines-fill-in-both = Fill in both fields first
ui-machines-add-and-check = Add and check
ui-machines-replace = Replace the address of { $name }
ui-machines-check = Check
ui-machines-checking = Checking { $name }…
ui-machines-install = Install this release there
ui-machines-installing = Copying Sereno to ~/.local/bin on { $name }…
ui-machines-start-at-boot = Start Sereno at boot
ui-machines-turn-off = Turn off
ui-machines-set-up-an-agent = Set up an agent
ui-machines-its-agents-and-keys = Its agents and keys
ui-machines-remove = Remove
ui-machines-settings-of = Settings of
ui-machines-settings-of-help = Each machine has its own agents, keys and limits.

ui-machines-choose-machine = Choose its machine…
ui-machines-move-title = Where does { $name } run?
ui-machines-move-help = Another machine gets a copy of the repository, and builds with its own agents and keys. Accepting still changes your checkout here.
ui-machines-run-it-here = Run it here
ui-machines-run-it-on = Run it on { $name }
ui-machines-runs-there-already = It runs there already
ui-machines-plan-stays = “{ $title }” stays where it is
ui-machines-plan-stays-help = The plan and its work are kept, and come back when you choose that machine again.

ui-machines-name-offline = { $name } · offline
ui-machines-connecting = Connecting to { $name }… This is the last known state.
ui-machines-is-offline = { $name } is offline.
ui-machines-last-known = This is the last known state. A run there does not need the connection.
ui-machines-last-known-at = This is how things stood at { $time }. A run there does not need the connection.
ui-machines-shown-when-online = This shows once the machine is online again.
ui-machines-connect-now = Connect now
ui-machines-needs-connection = Not while { $name } is offline

ui-machines-ssh-asks = ssh asks, on the way to { $name }
ui-machines-ssh-answer = Your answer
ui-machines-ssh-not-kept = It goes to ssh, and Sereno does not keep it.
ui-machines-connect = Connect
ui-machines-yes-connect = Yes, connect

ui-machines-accepted-on-phone = { $ids } of { $name }: accepted on your phone.
ui-machines-confirm-help = Nothing reaches { $base } until you confirm it here.
ui-machines-confirm = Confirm…
