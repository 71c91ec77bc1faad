package mir

import "slices"

// Builtin declares a method of arrays, maps, strings or the console, or an extern.
// What each one computes is in docs/mir.md; these are the facts that analyses need.
type Builtin struct {
	// Names holds its usual name, and then its aliases.
	Names []string
	// Params has an entry for each argument, not counting a method's receiver: the
	// types for which it is modelled. A run that passes any other is unsupported.
	Params []TypeSet
	// Gives holds the types of its result, apart from what Moves says.
	Gives   TypeSet
	Moves   Moves
	Effects Effects
	// Access is set for a method that has hot helpers, and for those helpers.
	Access Access
	// Helper is set for a hot helper.
	Helper *Helper
}

// Name is the builtin's usual name.
func (b *Builtin) Name() string { return b.Names[0] }

// Moves says how values pass between a builtin's arguments, its result and its
// subject, which is a method's receiver or an extern's first argument.
type Moves uint8

// The ways for values to move.
const (
	NoMoves      Moves = iota
	GivesElement       // the result may be an element of the subject
	StoresLast         // the last parameter may become an element of the subject
	NewElements        // the result may be a new array of the subject's elements
	NewStrings         // the result may be a new array of strings
	NewArray           // the result is a new, empty array
	NewMap             // the result is a new, empty map
)

func anyArgs(n int) []TypeSet { return slices.Repeat([]TypeSet{AnyType}, n) }

// readsText is what taking the text of any value may do: an array can contain itself.
const readsText = ReadsHeap | MayTrap

func builtin(names []string, params []TypeSet, gives TypeSet, moves Moves, effects Effects) Builtin {
	return Builtin{Names: names, Params: params, Gives: gives, Moves: moves, Effects: effects}
}

func (b Builtin) hot(access Access) Builtin {
	b.Access = access
	return b
}

var lengthNames = keys("length", "len", "size")

// methods declares the built-in methods of each type. Those of TypeBox are for
// a box whose module has no function for the call.
var methods = [NumTypes][]Builtin{
	TypeNull:  {toString},
	TypeBool:  {toString},
	TypeInt:   {toString},
	TypeFloat: {toString},
	TypeWeak:  {toString},
	TypeArray: {
		toString, birth, getField, setField,
		builtin(lengthNames, nil, Ints, NoMoves, ReadsHeap).hot(ArrayLen),
		builtin(keys("get"), anyArgs(1), Nulls|Strings, GivesElement, ReadsHeap).hot(ArrayGet),
		builtin(keys("set"), anyArgs(2), Nulls, StoresLast, WritesHeap).hot(ArraySet),
		builtin(keys("push"), anyArgs(1), Nulls, StoresLast, WritesHeap).hot(ArrayPush),
		builtin(keys("insert"), anyArgs(2), Nulls, StoresLast, WritesHeap),
		builtin(keys("pop"), nil, Nulls, GivesElement, ReadsHeap|WritesHeap|Shrinks),
		builtin(keys("remove"), anyArgs(1), Nulls|Strings, GivesElement, ReadsHeap|WritesHeap|Shrinks),
		builtin(keys("clear"), nil, Nulls, NoMoves, WritesHeap|Shrinks),
		builtin(keys("contains"), anyArgs(1), Bools, NoMoves, ReadsHeap),
		builtin(keys("indexOf"), anyArgs(1), Ints, NoMoves, ReadsHeap),
		builtin(keys("join"), anyArgs(1), Strings, NoMoves, readsText),
		builtin(keys("sort"), nil, Strings, NoMoves, readsText|WritesHeap),
		builtin(keys("reverse"), nil, Strings, NoMoves, ReadsHeap|WritesHeap),
		builtin(keys("slice"), anyArgs(2), Strings, NewElements, ReadsHeap|Allocates),
	},
	TypeMap: {
		toString, birth,
		builtin(lengthNames, nil, Ints, NoMoves, ReadsHeap).hot(MapLen),
		builtin(keys("get"), anyArgs(1), Strings, GivesElement, readsText).hot(MapGet),
		builtin(keys("set"), anyArgs(2), Strings, StoresLast, readsText|WritesHeap).hot(MapSet),
		builtin(keys("has"), anyArgs(1), Bools, NoMoves, readsText).hot(MapHas),
		builtin(keys("delete", "remove"), anyArgs(1), Strings, NoMoves, readsText|WritesHeap|Shrinks),
		builtin(keys("clear"), nil, Strings, NoMoves, WritesHeap|Shrinks),
		builtin(keys("keys"), nil, 0, NewStrings, ReadsHeap|Allocates),
		builtin(keys("values"), nil, 0, NewElements, ReadsHeap|Allocates),
		builtin(keys("getField"), anyArgs(1), Strings, GivesElement, ReadsHeap),
		builtin(keys("setField"), anyArgs(2), Nulls|Strings, StoresLast, WritesHeap),
	},
	TypeString: {
		toString,
		builtin(lengthNames, nil, Ints, NoMoves, Pure),
		builtin(keys("substring", "substr"), anyArgs(1), Strings, NoMoves, readsText),
		builtin(keys("substring", "substr"), anyArgs(2), Strings, NoMoves, readsText),
		builtin(keys("indexOf", "find"), anyArgs(1), Ints, NoMoves, readsText),
		builtin(keys("indexOf", "find"), anyArgs(2), Ints, NoMoves, readsText),
		builtin(keys("lastIndexOf"), anyArgs(1), Ints, NoMoves, readsText),
		builtin(keys("lastIndexOf"), anyArgs(2), Ints, NoMoves, readsText),
		builtin(keys("contains"), anyArgs(1), Bools, NoMoves, readsText),
		builtin(keys("startsWith"), anyArgs(1), Bools, NoMoves, readsText),
		builtin(keys("concat"), anyArgs(1), Strings, NoMoves, readsText),
		builtin(keys("replace"), anyArgs(2), Strings, NoMoves, readsText),
		builtin(keys("trim"), nil, Strings, NoMoves, Pure),
		builtin(keys("toUpper", "toUpperCase"), nil, Strings, NoMoves, MayTrap),
		builtin(keys("toLower", "toLowerCase"), nil, Strings, NoMoves, MayTrap),
	},
	TypeBox: {
		toString, birth, getField, setField,
		// Only a ConsoleBox has these.
		builtin(keys("log", "println"), anyArgs(1), Nulls, NoMoves, readsText|Outputs),
		builtin(keys("warn"), anyArgs(1), Nulls, NoMoves, readsText|Outputs),
		builtin(keys("error"), anyArgs(1), Nulls, NoMoves, readsText|Outputs),
		builtin(keys("clear"), nil, Nulls, NoMoves, MayTrap|Outputs),
	},
}

var (
	toString = builtin(keys("toString"), nil, Strings, NoMoves, readsText)
	birth    = builtin(keys("birth"), nil, Nulls, NoMoves, Pure)
	// The fields of a box are no elements, so Moves cannot describe these two.
	getField = builtin(keys("getField"), anyArgs(1), Nulls, NoMoves, readsText)
	setField = builtin(keys("setField"), anyArgs(2), Nulls, NoMoves, readsText|WritesHeap)
)

var methodsByName = func() (byName [NumTypes]map[string][]*Builtin) {
	for t, rows := range methods {
		byName[t] = map[string][]*Builtin{}
		for i, row := range rows {
			for _, name := range row.Names {
				byName[t][name] = append(byName[t][name], &rows[i])
			}
		}
	}
	return byName
}()

// Methods returns a type's built-in methods of that name: one for each number of arguments.
func Methods(receiver Type, name string) []*Builtin {
	if int(receiver) >= NumTypes {
		return nil
	}
	return methodsByName[receiver][name]
}

// IsUnmodelled reports whether Hakorune gives every user box this method, and prepcheck does not.
// Both tell of fields that were never set, and change nothing.
func (s Signature) IsUnmodelled() bool { return s == Signature{"size", 0} || s == Signature{"has", 1} }

// AllMethods returns every built-in method of a type. The caller does not change them.
func AllMethods(receiver Type) []Builtin { return methods[receiver] }

// MethodEffects holds all that a method call may do on receivers of these types.
// A user box can have any method, so one on Boxes may do anything.
func MethodEffects(receivers TypeSet, name string) Effects {
	effects := MayTrap // the arguments may not fit
	for t := range receivers.Each() {
		rows := Methods(t, name)
		takesNewMethods := t.Set().Has(Collections | Strings)
		if t == TypeBox || rows == nil && takesNewMethods {
			return AnyEffects
		}
		for _, row := range rows {
			effects |= row.Effects
		}
	}
	return effects
}
