# Makes the files that the README's commands take for the reader's own.
tool() {
	printf '#!/bin/sh\nexec prepcheck %s "$@"\n' "$2" > "$1"
	chmod +x "$1"
}
tool my-opt opt
tool my-vm run
tool my-cc build
tool buggy-opt 'mutants --apply add-commutes'

echo 'static box Pass { run(json) { return json } }' > my-pass.hako
echo 'static box Main { main() { local a = [] local i = 0 loop(i < 3) { a.push(i) i = i + 1 } print(a) return 0 } }' > prog.hako
prepcheck opt prog.hako --passes '' -o before.json
prepcheck opt before.json -o after.json
echo 'local a = "a" local b = "b" print(a + b) print(b + a)' > failing.hako
prepcheck opt failing.hako --passes copy_prop -o failing.json
