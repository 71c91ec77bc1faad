package prove

import (
	"fmt"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// evaluate is the prover's own statement of docs/mir.md. What it has no model for is an event.
func (x *executor) evaluate(node int, in *mir.Instr) *term.Term {
	if in.Op == mir.OpConst {
		return x.Constant(in.Const)
	}
	args := x.operands(in)
	switch in.Op {
	case mir.OpNop, mir.OpDebug:
		x.release(in)
		return nil
	case mir.OpWeakNew:
		return x.observe(in.Op.String(), 0, args[0])
	case mir.OpWeakLoad:
		if x.watched(args[0]) {
			return x.observe(in.Op.String(), 0, args[0])
		}
		return args[0]
	case mir.OpBinop:
		return x.binop(in.Operator, args[0], args[1])
	case mir.OpCompare:
		return x.Bool(x.compare(in.Operator, args[0], args[1]))
	case mir.OpUnop:
		return x.unop(in.Operator, args[0])
	case mir.OpChecked:
		return x.checked(in.Operator, in.Name, args[0], args[1])
	case mir.OpCheckedCompare:
		return x.checkedCompare(in.Operator, in.Name, args[0], args[1])
	case mir.OpSelect:
		x.need(x.Is(args[0], mir.Scalars))
		return x.Choose(x.isTruthy(args[0]), args[1], args[2])
	case mir.OpTypeCheck:
		return x.Bool(x.passes(args[0], in.Name))
	case mir.OpTypeCast:
		x.need(x.passes(args[0], in.Name))
		return args[0]
	case mir.OpNewBox:
		return x.newBox(in.Name, args)
	case mir.OpFieldGet:
		return x.readField(args[0], x.String(in.Name))
	case mir.OpFieldSet:
		x.checkField(args[0], in.Name, args[1])
		return x.writeField(args[0], x.String(in.Name), args[1])
	case mir.OpVariantMake:
		return x.makeVariant(in, args)
	case mir.OpVariantTag:
		return x.variantTag(in.Name, args[0])
	case mir.OpVariantProject:
		x.need(x.Same(x.variantTag(in.Name, args[0]), x.Int(in.Variant().Tag)))
		return x.load(term.Fields, x.As(args[0], mir.Boxes), x.String(mir.VariantPayloadField))
	case mir.OpStaticLoad:
		return x.staticLoad(in.Name, args[0])
	case mir.OpMethod:
		return x.method(in.Name, args[0], args[1:])
	case mir.OpCall:
		return x.call(x.Symbols.Callee(in), in.Name, args)
	case mir.OpCallValue:
		return x.callValue(args[0], args[1:])
	default:
		return x.undeclared(node, in)
	}
}

func (x *executor) passes(v *term.Term, typeName string) term.Cond {
	target := mir.Target(typeName)
	switch {
	case target == mir.Boxes:
		return x.isBox(v, typeName)
	case target == mir.Weaks && x.hasWeak:
		return x.isBox(v, weakBox)
	}
	return x.Is(v, target)
}

func (x *executor) isBox(v *term.Term, name string) term.Cond {
	if !v.Types.Has(mir.Boxes) {
		return term.False
	}
	return x.And(x.Is(v, mir.Boxes), x.Same(x.NameOf(x.As(v, mir.Boxes)), x.String(name)))
}

func (x *executor) newBox(name string, args []*term.Term) *term.Term {
	t, supported := x.Symbols.Makes(name)
	switch {
	case !supported:
		return x.anything("new "+name, args)
	case t == mir.TypeBox:
		return x.allocate(t, name)
	case t.Set().Has(mir.Collections):
		return x.allocate(t, "")
	}
	given := x.argument(args, 0)
	return x.Choose(x.Is(given, t.Set()), x.As(given, t.Set()), x.Constant(mir.Const{Type: t}))
}

func (x *executor) readField(owner, name *term.Term) *term.Term {
	return x.when(x.Is(owner, mir.Boxes|mir.Maps), func() *term.Term {
		return x.byType(owner, mir.Boxes|mir.Maps, func(t mir.Type, object *term.Term) *term.Term {
			if t == mir.TypeMap {
				return x.mapGet(object, name, x.missingKey(name))
			}
			return x.load(term.Fields, object, name)
		})
	}, x.Null)
}

func (x *executor) writeField(owner, name, v *term.Term) *term.Term {
	return x.when(x.Is(owner, mir.Boxes|mir.Maps), func() *term.Term {
		return x.byType(owner, mir.Boxes|mir.Maps, func(t mir.Type, object *term.Term) *term.Term {
			if t == mir.TypeMap {
				x.mapSet(object, name, v)
			} else {
				x.store(term.Fields, object, name, v)
			}
			return x.Null()
		})
	}, func() *term.Term { return x.effect("set a field of what has none", owner, name, v) })
}

func (x *executor) checkField(owner *term.Term, field string, v *term.Term) {
	for _, box := range x.boxesWithField[field] {
		declared, checked := x.Symbols.FieldRange(box, field)
		if checked {
			x.need(x.Or(x.isBox(owner, box).Not(), x.fits(v, declared)))
		}
	}
}

func (x *executor) makeVariant(in *mir.Instr, payload []*term.Term) *term.Term {
	variant := x.allocate(mir.TypeBox, mir.VariantBox(in.Name))
	x.store(term.Fields, variant, x.String(mir.VariantTagField), x.Int(in.Variant().Tag))
	for _, v := range payload {
		if in.RefusesNull() {
			x.need(x.Is(v, mir.Nulls).Not())
		}
		x.store(term.Fields, variant, x.String(mir.VariantPayloadField), v)
	}
	return variant
}

func (x *executor) variantTag(enum string, v *term.Term) *term.Term {
	tag := x.load(term.Fields, x.As(v, mir.Boxes), x.String(mir.VariantTagField))
	x.need(x.And(x.isBox(v, mir.VariantBox(enum)), x.Is(tag, mir.Ints)))
	return x.As(tag, mir.Ints)
}

func (x *executor) staticLoad(name string, index *term.Term) *term.Term {
	table := x.Symbols.Table(name)
	switch {
	case table == nil || len(table.Values) == 0 && table.Element == "u16":
		return x.trap()
	case table.Element != "u16":
		return x.happen(&event{label: fmt.Sprint("read ", *table), args: []*term.Term{index}})
	}
	at := x.As(index, mir.Ints)
	x.need(x.And(x.Is(index, mir.Ints), x.Between(at, term.Range{Max: int64(len(table.Values) - 1)})))
	return x.Apply(x.tableFunc(table), at)
}
