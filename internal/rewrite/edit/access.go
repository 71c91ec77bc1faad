package edit

import (
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
)

// access is a method of a collection: whether it takes a place and a value, and whether its result is printed.
type access struct {
	name                string
	place, value, shown bool
}

var (
	load     = access{name: "get", place: true, shown: true}
	store    = access{name: "set", place: true, value: true}
	accesses = map[mir.Type][]access{
		mir.TypeArray: {load, store, {name: "push", value: true}, {name: "pop"}, {name: "clear"}, {name: "length", shown: true}},
		mir.TypeMap:   {load, store, {name: "delete", place: true}, {name: "has", place: true, shown: true}, {name: "size", shown: true}},
	}
)

// storedValue is unlike what programs store themselves.
const storedValue = 77

// insertAccess adds a load or a store at a place that the function uses, often under another name.
func (e *editor) insertAccess() *plan {
	model, found := pick.Weighted(e, e.side.Instrs, func(in change.Placed) int {
		isAccess := in.Op == mir.OpMethod || in.Op == mir.OpFieldGet || in.Op == mir.OpFieldSet
		if isAccess && e.held[in.Args[0]].Type.Set().Within(mir.Collections|mir.Boxes) {
			return 1
		}
		return 0
	})
	if !found {
		return nil
	}
	holder, t := model.Args[0], e.held[model.Args[0]].Type
	if !e.canRead(holder) || pick.Chance(e, 40) {
		holder = e.anyValue(t.Set())
	}
	if holder == mir.NoValue {
		return nil
	}
	through := e.side.Describe(holder) + " for " + e.side.Describe(model.Args[0])
	if model.Op != mir.OpMethod {
		return e.insertField(holder, model.Name, through)
	}
	if t == mir.TypeBox {
		return nil
	}
	a, place := pick.One(e, accesses[t]...), spelling{name: "none"}
	if a.place {
		wanted := mir.Int(pick.Small(e))
		if len(model.Args) > 1 && e.held[model.Args[1]].Type.Set().Within(mir.Ints|mir.Strings) {
			wanted = e.held[model.Args[1]]
		}
		place = e.spell(wanted)
	}
	return e.insertion(a.name+" by "+place.name, through, func(b *mir.Builder, reads []mir.Value) {
		args := []mir.Value{reads[0]}
		if a.place {
			args = append(args, place.build(b, reads[1:]))
		}
		if a.value {
			args = append(args, b.Int(storedValue))
		}
		if a.shown {
			b.Print(b.Method(a.name, args...))
		} else {
			b.Effect(mir.OpMethod, a.name, args...)
		}
	}, append([]mir.Value{holder}, place.reads...)...)
}

func (e *editor) insertField(holder mir.Value, field, through string) *plan {
	if pick.Chance(e, 50) {
		return e.insertion("field_get", through, func(b *mir.Builder, reads []mir.Value) {
			b.Print(b.Define(mir.OpFieldGet, field, reads[0]).Dst)
		}, holder)
	}
	return e.insertion("field_set", through, func(b *mir.Builder, reads []mir.Value) {
		b.Effect(mir.OpFieldSet, field, reads[0], b.Int(storedValue))
	}, holder)
}

// spelling is a way to come by a value.
type spelling struct {
	name  string
	reads []mir.Value
	build func(b *mir.Builder, reads []mir.Value) mir.Value
}

// spell returns a way to get a constant, at least the first time: as itself, from a value that held it, or computed from another.
func (e *editor) spell(c mir.Const) spelling {
	v := e.anyValue(c.Type.Set())
	for tries := 0; tries < 3 && v != mir.NoValue && e.held[v] != c; tries++ {
		v = e.anyValue(c.Type.Set())
	}
	def := e.side.Def(v)
	isKnown := v == mir.NoValue || def != nil && def.Op == mir.OpConst
	switch {
	case !isKnown && e.held[v] == c:
		return spelling{e.origin(v), []mir.Value{v}, func(_ *mir.Builder, reads []mir.Value) mir.Value { return reads[0] }}
	case !isKnown && c.Type == mir.TypeInt:
		offset := c.Bits - e.held[v].Bits
		return spelling{"offset " + e.origin(v), []mir.Value{v}, func(b *mir.Builder, reads []mir.Value) mir.Value {
			return b.Apply(mir.Add, reads[0], b.Int(offset))
		}}
	}
	return spelling{"constant", nil, func(b *mir.Builder, _ []mir.Value) mir.Value { return b.Const(c) }}
}

func (e *editor) origin(v mir.Value) string {
	def := e.side.Def(v)
	if def != nil && def.Op == mir.OpPhi {
		return "phi"
	}
	return "value"
}
