package mutants

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// TypeTable holds the values that an analysis takes for arrays or maps.
type TypeTable map[mir.Value]mir.Type

// propagate types each newbox of a collection, and then goes over the function
// for that many rounds, typing each copy like its source and all else as rule says.
func propagate(info *ssa.Info, rounds int, rule func(TypeTable, *mir.Instr) mir.Type) TypeTable {
	types := TypeTable{}
	for before := -1; rounds > 0 && before != len(types); rounds-- {
		before = len(types)
		for _, in := range info.Func.Instrs() {
			var t mir.Type
			switch {
			case in.Op == mir.OpNewBox && (in.Name == mir.ArrayBox || in.Name == mir.MapBox):
				t, _ = mir.Target(in.Name).Only()
			case in.Op == mir.OpCopy:
				t = types[in.Args[0]]
			default:
				t = rule(types, in)
			}
			_, typed := types[in.Dst]
			if t != mir.TypeNull && !typed && in.Dst != mir.NoValue {
				types[in.Dst] = t
			}
		}
	}
	return types
}

const unlimited = 1 << 30

// agreed returns the type that all the values have, or none.
func (types TypeTable) agreed(values ...mir.Value) mir.Type {
	for _, v := range values {
		if types[v] != types[values[0]] {
			return mir.TypeNull
		}
	}
	return types[values[0]]
}

func allInputs(types TypeTable, in *mir.Instr) mir.Type {
	if in.Op != mir.OpPhi {
		return mir.TypeNull
	}
	return types.agreed(in.Args...)
}

// rewriteExactly rewrites the calls that are exact without a guard, so that only a wrong type can show.
func rewriteExactly(info *ssa.Info, types TypeTable) {
	uses := ssa.UseCounts(info.Func)
	for _, in := range info.Reached() {
		if in.Op != mir.OpMethod {
			continue
		}
		unused := in.Dst == mir.NoValue || uses[in.Dst] == 0
		index, constant := info.Int(in.Args[min(1, len(in.Args)-1)])
		switch t := types[in.Args[0]]; {
		case t == mir.TypeArray && isLength(in):
			becomeHelper(in, "array.len_h")
		case t == mir.TypeMap && isLength(in):
			becomeHelper(in, "map.size_h")
		case t == mir.TypeArray && isMethod(in, "push", 1) && unused:
			becomeHelper(in, "array.slot_append_hh")
		case t == mir.TypeArray && isMethod(in, "set", 2) && unused && constant && index >= 0:
			becomeHelper(in, "array.slot_store_hih")
		case t == mir.TypeMap && isMethod(in, "set", 2) && unused:
			becomeHelper(in, "map.set_hh")
		}
	}
}

func mistype(rule func(TypeTable, *mir.Instr) mir.Type) func(*mir.Module) {
	return eachFunction(func(info *ssa.Info) { rewriteExactly(info, propagate(info, unlimited, rule)) })
}

func when(condition bool, t mir.Type) mir.Type {
	if condition {
		return t
	}
	return mir.TypeNull
}

var typingBugs = []Mutant{
	{Name: "phi-any-input", Area: "typing", About: "a phi has the type of any one input", Rewrite: mistype(func(types TypeTable, in *mir.Instr) mir.Type {
		for _, arg := range in.Args {
			if in.Op == mir.OpPhi && types[arg] != mir.TypeNull {
				return types[arg]
			}
		}
		return mir.TypeNull
	})},
	{Name: "select-then-type", Area: "typing", About: "a select has the type of its first side", Rewrite: mistype(func(types TypeTable, in *mir.Instr) mir.Type {
		if in.Op != mir.OpSelect {
			return mir.TypeNull
		}
		return types[in.Args[1]]
	})},
	{Name: "any-box-is-array", Area: "typing", About: "a box that is no map is an array", Rewrite: mistype(func(_ TypeTable, in *mir.Instr) mir.Type {
		return when(in.Op == mir.OpNewBox && in.Name != mir.StringBox && in.Name != mir.IntegerBox, mir.TypeArray)
	})},
	{Name: "element-is-array", Area: "typing", About: "a collection inside a collection is an array", Rewrite: mistype(func(_ TypeTable, in *mir.Instr) mir.Type {
		return when(isGet(in), mir.TypeArray)
	})},
	{Name: "parameter-is-array", Area: "typing", About: "a parameter that is used as a collection is an array", Rewrite: eachFunction(func(info *ssa.Info) {
		types := TypeTable{}
		for v := range info.Func.NumValues() {
			types[mir.Value(v)] = when(info.Defs[info.Root(mir.Value(v))].Index < 0, mir.TypeArray)
		}
		rewriteExactly(info, types)
	})},
}

// unguarded rewrites one method on correctly typed receivers to a helper, where applies says, with no guard.
func unguarded(t mir.Type, method string, argc int, helper string, applies func(info *ssa.Info, in *mir.Instr, used bool) bool) func(*mir.Module) {
	return eachFunction(func(info *ssa.Info) {
		types, uses := Optimistic(info), ssa.UseCounts(info.Func)
		for _, in := range info.Reached() {
			if isMethod(in, method, argc) && types[in.Args[0]] == t && applies(info, in, in.Dst != mir.NoValue && uses[in.Dst] > 0) {
				becomeHelper(in, helper)
			}
		}
	})
}

func anyCall(*ssa.Info, *mir.Instr, bool) bool { return true }

func ifUnused(_ *ssa.Info, _ *mir.Instr, used bool) bool { return !used }

// badlyGuarded guards an array's get by a test that lets too much through.
func badlyGuarded(inside func(b *mir.Builder, index, length mir.Value) mir.Value) func(*mir.Module) {
	return eachFunction(func(info *ssa.Info) {
		types := Optimistic(info)
		ssa.Expand(info.Func, info.Order, func(b *mir.Builder, _ int, in *mir.Instr) bool {
			if !isGet(in) || types[in.Args[0]] != mir.TypeArray || in.Dst == mir.NoValue {
				return false
			}
			generic := b.Method("get", in.Args...)
			isInt := b.Define(mir.OpTypeCheck, "Integer", in.Args[1]).Dst
			index := b.Select(isInt, in.Args[1], b.Int(0))
			passes := b.Select(isInt, inside(b, index, b.Extern("nyash.array.len_h", in.Args[0])), isInt)
			ssa.Bind(b, in.Dst, b.Select(passes, b.Extern("nyash.array.get_h", in.Args[0], index), generic))
			return true
		})
	})
}

var guardBugs = []Mutant{
	{Name: "array-get-unguarded", Area: "guards", About: "get outside an array gives 0", Rewrite: unguarded(mir.TypeArray, "get", 1, "array.get_h", anyCall)},
	{Name: "map-get-unguarded", Area: "guards", About: "get of an absent key gives 0", Rewrite: unguarded(mir.TypeMap, "get", 1, "map.get_hh", anyCall)},
	{Name: "has-gives-int", Area: "guards", About: "has gives 0 or 1", Rewrite: unguarded(mir.TypeMap, "has", 1, "map.has_hh", anyCall)},
	{Name: "push-gives-length", Area: "guards", About: "push gives the new length", Rewrite: unguarded(mir.TypeArray, "push", 1, "array.slot_append_hh", anyCall)},
	{Name: "map-set-gives-zero", Area: "guards", About: "a map's set gives 0", Rewrite: unguarded(mir.TypeMap, "set", 2, "map.set_hh", anyCall)},
	{Name: "push-needs-int", Area: "guards", About: "push_h is used for any value", Rewrite: unguarded(mir.TypeArray, "push", 1, "array.push_h", ifUnused)},
	{Name: "key-needs-int", Area: "guards", About: "map.set_h is used for any key", Rewrite: unguarded(mir.TypeMap, "set", 2, "map.set_h", ifUnused)},
	{Name: "guard-forgets-negative", Area: "guards", About: "the guard of get tests only the upper bound",
		Rewrite: badlyGuarded(func(b *mir.Builder, index, length mir.Value) mir.Value { return b.Apply(mir.Lt, index, length) })},
	{Name: "guard-off-by-one", Area: "guards", About: "the guard of get lets the length through",
		Rewrite: badlyGuarded(func(b *mir.Builder, index, length mir.Value) mir.Value {
			nonNegative := b.Apply(mir.Ge, index, b.Int(0))
			return b.Select(nonNegative, b.Apply(mir.Le, index, length), nonNegative)
		})},
}

// Unguarded rewrites every correctly typed call to a current helper with no
// guard, as Hakorune does. It is right on ordinary arguments, if the results of
// set and push are not used and has is only branched on.
var Unguarded = Mutant{Name: "unguarded", Area: "guards", About: "no helper has a guard", Rewrite: Combine(
	Mutant{Rewrite: unguarded(mir.TypeArray, "get", 1, "array.slot_load_hi", anyCall)},
	Mutant{Rewrite: unguarded(mir.TypeArray, "set", 2, "array.slot_store_hih", anyCall)},
	Mutant{Rewrite: unguarded(mir.TypeArray, "push", 1, "array.slot_append_hh", anyCall)},
	Mutant{Rewrite: unguarded(mir.TypeMap, "get", 1, "map.slot_load_hh", anyCall)},
	Mutant{Rewrite: unguarded(mir.TypeMap, "set", 2, "map.slot_store_hhh", anyCall)},
	Mutant{Rewrite: unguarded(mir.TypeMap, "has", 1, "map.probe_hh", anyCall)},
	Mutant{Rewrite: eachFunction(func(info *ssa.Info) { rewriteExactly(info, Optimistic(info)) })},
).Rewrite}
