package mir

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
	if a == ArrayGet || a == ArraySet || a == ArrayPush || a == ArrayLen {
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
	for _, row := range Methods(receiver, method) {
		return row.Access
	}
	return NoAccess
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
	{"nyash.array.set_hii", ArraySet, false, true, true},
	{"nyash.array.set_hih", ArraySet, false, true, false},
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

// HelperNamed returns the hot helper with that name, or nil.
func HelperNamed(name string) *Helper {
	row := ExternNamed(name)
	if row == nil {
		return nil
	}
	return row.Helper
}

// builtin declares the helper as an extern. It does to the heap what its method does.
func (h *Helper) builtin() Builtin {
	row := Builtin{Names: keys(h.Name), Gives: Ints, Access: h.Access, Helper: h}
	for _, method := range methods[h.Access.Receiver()] {
		if method.Access == h.Access {
			row.Params = append([]TypeSet{AnyType}, method.Params...)
			row.Moves, row.Effects = method.Moves, method.Effects|MayTrap
		}
	}
	return row
}
