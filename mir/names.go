package mir

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Print is the name that new code prints through.
const Print = "nyash.console.log"

// Prints lists the names that print.
var Prints = []string{Print, "print", "env.console.log"}

// IsPrint reports whether a call of name prints.
func IsPrint(name string) bool { return slices.Contains(Prints, name) }

// MethodFunction is the name of the function behind a user box's method.
func MethodFunction(box, method string, argc int) string {
	return box + "." + method + "/" + strconv.Itoa(argc)
}

// Signature is a method's name, and its number of arguments besides the receiver.
type Signature struct {
	Name string
	Argc int
}

// Signature is that of the method that in calls.
func (in *Instr) Signature() Signature { return Signature{in.Name, len(in.Args) - 1} }

// AsMethod yields each box and signature whose MethodFunction is function. Names may hold dots, so there can be several.
func AsMethod(function string) iter.Seq2[string, Signature] {
	return func(yield func(string, Signature) bool) {
		slash := strings.LastIndexByte(function, '/')
		argc, err := strconv.Atoi(function[slash+1:])
		if err != nil || strconv.Itoa(argc) != function[slash+1:] {
			return
		}
		for dot := range max(slash, 0) {
			if function[dot] == '.' && !yield(function[:dot], Signature{function[dot+1 : slash], argc}) {
				return
			}
		}
	}
}

// Access is an operation on a collection that has hot helpers.
type Access uint8

// The accesses.
const (
	NoAccess Access = iota
	ArrayGet
	ArraySet
	ArrayPush
	ArrayLen
	MapGet
	MapSet
	MapHas
	MapLen
)

// Receiver is the type of collection that the access works on.
func (a Access) Receiver() Type {
	if a <= ArrayLen {
		return TypeArray
	}
	return TypeMap
}

// BoxName is the name by which newbox and typeop know that type.
func (a Access) BoxName() string {
	if a.Receiver() == TypeArray {
		return ArrayBox
	}
	return MapBox
}

// Arity is the number of arguments after the receiver.
func (a Access) Arity() int {
	switch a {
	case ArraySet, MapSet:
		return 2
	case ArrayLen, MapLen:
		return 0
	default:
		return 1
	}
}

// MethodAccess returns the access that a method stands for on that receiver, or NoAccess.
func MethodAccess(receiver Type, method string) Access {
	var onArray, onMap Access
	switch method {
	case "get":
		onArray, onMap = ArrayGet, MapGet
	case "set":
		onArray, onMap = ArraySet, MapSet
	case "push":
		onArray = ArrayPush
	case "has":
		onMap = MapHas
	case "len", "length", "size":
		onArray, onMap = ArrayLen, MapLen
	}
	switch receiver {
	case TypeArray:
		return onArray
	case TypeMap:
		return onMap
	default:
		return NoAccess
	}
}

// Helper describes one hot helper.
type Helper struct {
	Name   string
	Access Access
	// Classic is set for the names from before Hakorune's 2026 renaming. A
	// classic set gives 0, where a current one gives 1 if it stored.
	Classic bool
	// IntKey and IntValue say which arguments must be ints: the index or key,
	// and the value stored.
	IntKey, IntValue bool
}

// Helpers lists the hot helpers; for each access, the classic ones come
// first, and the narrower before the wider.
var Helpers = []Helper{
	{"nyash.array.get_h", ArrayGet, true, true, false},
	{"nyash.array.slot_load_hi", ArrayGet, false, true, false},
	{"nyash.array.set_h", ArraySet, true, true, true},
	{"nyash.array.slot_store_hii", ArraySet, false, true, true},
	{"nyash.array.slot_store_hih", ArraySet, false, true, false},
	{"nyash.array.push_h", ArrayPush, true, false, true},
	{"nyash.array.slot_append_hh", ArrayPush, false, false, false},
	{"nyash.array.len_h", ArrayLen, true, false, false},
	{"nyash.array.slot_len_h", ArrayLen, false, false, false},
	{"nyash.map.get_h", MapGet, true, true, false},
	{"nyash.map.get_hh", MapGet, true, false, false},
	{"nyash.map.slot_load_hi", MapGet, false, true, false},
	{"nyash.map.slot_load_hh", MapGet, false, false, false},
	{"nyash.map.set_h", MapSet, true, true, false},
	{"nyash.map.set_hh", MapSet, true, false, false},
	{"nyash.map.slot_store_hih", MapSet, false, true, false},
	{"nyash.map.slot_store_hhh", MapSet, false, false, false},
	{"nyash.map.has_h", MapHas, true, true, false},
	{"nyash.map.has_hh", MapHas, true, false, false},
	{"nyash.map.probe_hi", MapHas, false, true, false},
	{"nyash.map.probe_hh", MapHas, false, false, false},
	{"nyash.map.size_h", MapLen, true, false, false},
	{"nyash.map.entry_count_i64", MapLen, false, false, false},
}

var helpersByName = func() map[string]*Helper {
	byName := make(map[string]*Helper, len(Helpers))
	for i := range Helpers {
		byName[Helpers[i].Name] = &Helpers[i]
	}
	return byName
}()

// HelperNamed returns the helper with that name, or nil. A function of the
// module with the same name takes precedence over it.
func HelperNamed(name string) *Helper { return helpersByName[name] }
