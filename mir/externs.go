package mir

// Print is the name that new code prints through.
const Print = "nyash.console.log"

// Prints lists the names that print.
var Prints = keys(Print, "print", "env.console.log", "nyash.builtin.print")

// IsPrint reports whether the extern of that name prints a line of standard output.
func IsPrint(name string) bool {
	row := ExternNamed(name)
	return row != nil && row.Name() == Print
}

func takes(types ...TypeSet) []TypeSet { return types }

// externs declares all externs but the hot helpers. One ignores extra arguments,
// and traps if it gets too few. Those without Params here take one if it is there.
var externs = []Builtin{
	builtin(Prints, nil, Nulls, NoMoves, readsText|Outputs),
	builtin(keys("nyash.console.warn", "env.console.warn"), nil, Nulls, NoMoves, readsText|Outputs),
	builtin(keys("nyash.console.error", "env.console.error", "env.error"), nil, Nulls, NoMoves, readsText|Outputs),
	builtin(keys("error", "nyash.builtin.error"), nil, Nulls, NoMoves, readsText|Outputs),
	builtin(keys("exit"), nil, 0, NoMoves, MayTrap|Outputs),
	builtin(keys("panic"), nil, 0, NoMoves, readsText),
	builtin(keys("env.get", "nyash.env.get"), anyArgs(1), Nulls|Strings, NoMoves, readsText),
	builtin(keys("env.set", "nyash.env.set"), anyArgs(2), Nulls, NoMoves, readsText|WritesHeap),

	builtin(keys("nyash.string.concat_hh"), anyArgs(2), Strings, NoMoves, readsText),
	builtin(keys("nyash.string.concat3_hhh"), anyArgs(3), Strings, NoMoves, readsText),
	builtin(keys("nyash.string.substring_len_hii"), anyArgs(3), Ints, NoMoves, readsText),
	builtin(keys("nyash.string.substring_hii"), takes(Strings, Ints, Ints), Strings, NoMoves, MayTrap),
	builtin(keys("nyash.string.insert_hsi"), takes(Strings, Strings, Ints), Strings, NoMoves, MayTrap),
	builtin(keys("nyash.string.substring_concat_hhii"), takes(AnyType, AnyType, Ints, Ints), Strings, NoMoves, readsText),
	builtin(keys(
		"nyash.string.substring_concat3_hhhii",
		"nyash.string.substring_concat3_publish_explicit_api_owned_hhhii",
		"nyash.string.substring_concat3_publish_need_stable_owned_hhhii",
	), takes(AnyType, AnyType, AnyType, Ints, Ints), Strings, NoMoves, readsText),
	builtin(keys("nyash.string.len_h", "nyash.string.len_fast_h"), takes(Strings), Ints, NoMoves, MayTrap),
	builtin(keys("nyash.string.charCodeAt_h"), takes(Strings, Ints), Ints, NoMoves, MayTrap),
	builtin(keys("nyash.string.indexOf_hh"), takes(Strings, Strings), Ints, NoMoves, MayTrap),
	builtin(keys("nyash.string.lastIndexOf_hh"), takes(Strings, Strings), Ints, NoMoves, MayTrap),
	builtin(keys("nyash.string.contains_hh"), takes(Strings, Strings), Ints, NoMoves, MayTrap),
	builtin(keys("nyash.string.eq_hh"), takes(Strings, Strings), Ints, NoMoves, MayTrap),
	builtin(keys("nyash.string.lt_hh"), takes(Strings, Strings), Ints, NoMoves, MayTrap),

	builtin(keys("nyash.array.birth_h"), nil, 0, NewArray, Allocates),
	builtin(keys("nyash.array.has_hh", "nyash.array.has_hi"), takes(AnyType, Ints), Ints, NoMoves, MayTrap|ReadsHeap),
	builtin(keys("nyash.array.slot_pop_h"), anyArgs(1), Ints, GivesElement, MayTrap|ReadsHeap|WritesHeap|Shrinks),
	builtin(keys("nyash.array.slot_remove_hi"), takes(AnyType, Ints), Ints, GivesElement, MayTrap|ReadsHeap|WritesHeap|Shrinks),
	builtin(keys("nyash.array.slot_insert_hih"), takes(AnyType, Ints, AnyType), Ints, StoresLast, MayTrap|ReadsHeap|WritesHeap),
	builtin(keys("nyash.array.slice_hii"), takes(AnyType, Ints, Ints), Ints, NewElements, MayTrap|ReadsHeap|Allocates),
	builtin(keys("nyash.map.birth_h"), nil, 0, NewMap, Allocates),
	builtin(keys("nyash.map.clear_h"), anyArgs(1), Ints, NoMoves, MayTrap|WritesHeap|Shrinks),
	builtin(keys("nyash.map.delete_hh"), anyArgs(2), Ints, NoMoves, readsText|WritesHeap|Shrinks),
	builtin(keys("nyash.map.keys_h"), takes(Maps), 0, NewStrings, MayTrap|ReadsHeap|Allocates),

	builtin(keys("nyash.any.length_h"), anyArgs(1), Ints, NoMoves, MayTrap|ReadsHeap),
	builtin(keys("nyash.any.toString_h"), anyArgs(1), Strings, NoMoves, readsText),
	builtin(keys("nyash.any.is_type_h"), takes(AnyType&^Weaks, Strings), Ints, NoMoves, MayTrap),
	builtin(keys("nyash.box.from_i64", "nyash.integer.get_h"), takes(Ints), Ints, NoMoves, MayTrap),
	builtin(keys("nyash.runtime_data.get_hh"), anyArgs(2), Ints, GivesElement, readsText),
	builtin(keys("nyash.runtime_data.set_hhh"), anyArgs(3), Ints, StoresLast, readsText|WritesHeap),
	builtin(keys("nyash.runtime_data.has_hh"), anyArgs(2), Ints, NoMoves, readsText),
	builtin(keys("nyash.runtime_data.push_hh"), anyArgs(2), Ints, StoresLast, MayTrap|ReadsHeap|WritesHeap),
}

// Externs lists every extern that prepcheck models, the hot helpers included. The caller does not change them.
var Externs = func() []Builtin {
	all := externs
	for i := range Helpers {
		all = append(all, Helpers[i].builtin())
	}
	return all
}()

var externsByName = func() map[string]*Builtin {
	byName := map[string]*Builtin{}
	for i, row := range Externs {
		for _, name := range row.Names {
			byName[name] = &Externs[i]
		}
	}
	return byName
}()

// ExternNamed returns the extern with that name, or nil. The name may end in an arity, as "env.get/1" does.
func ExternNamed(name string) *Builtin { return externsByName[withoutArity(name)] }
