package gen

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// These policies use what a module declares or its types bound: typed fields, checked arithmetic, tables and variants.

// narrowTypes are the exact types that have ints on both sides of their range.
var narrowTypes = []string{"u8", "i8", "u16", "i16", "u32", "i32"}

func rangeOf(name string) mir.IntType {
	t, _ := mir.IntTypeNamed(name)
	return t
}

// A typedBox has a field of each narrow type, named after it. An untypedBox has the same fields without types.
const (
	typedBox   = "Pixel"
	untypedBox = "Sketch"
)

func fieldOf(typeName string) string { return "as_" + typeName }

func (f *function) newTypedBox() mir.Value {
	f.declaresBoxes = true
	return f.NewBox(typedBox)
}

// declareBoxes declares every user box that the module makes: once one is declared, all must be.
func (p *program) declareBoxes() {
	symbols := mir.NewSymbols(p.module)
	var names []string
	for _, f := range p.module.Functions {
		for _, in := range f.Instrs() {
			if in.Op != mir.OpNewBox || slices.Contains(names, in.Name) {
				continue
			}
			made, _ := symbols.Makes(in.Name)
			if made == mir.TypeBox && !symbols.IsConsole(in.Name) {
				names = append(names, in.Name)
			}
		}
	}
	for _, name := range names {
		box := mir.Box{Name: name}
		for _, typeName := range narrowTypes {
			if name == typedBox {
				box.Fields = append(box.Fields, mir.Field{Name: fieldOf(typeName), Type: typeName})
			}
		}
		p.module.Boxes = append(p.module.Boxes, box)
	}
}

// nearEdge returns an int that is inside the type's range, and at most 3 from one of its ends.
func (f *function) nearEdge(t mir.IntType) mir.Value {
	small := f.with(mir.And, f.intLeaf(), 3)
	if f.chance(50) {
		return f.with(mir.Add, small, t.Min())
	}
	return f.Apply(mir.Sub, f.Int(t.Max()), small)
}

func (f *function) pastEdge(t mir.IntType) mir.Value {
	return f.hidden(mir.Int(oneOf(f, t.Max()+1, t.Min()-1)))
}

func (f *function) typedFields() {
	name := oneOf(f, narrowTypes...)
	box, field := f.newTypedBox(), fieldOf(name)
	if f.chance(30) { // null until it is set, whatever its type
		f.Print(f.field(box, field))
	}
	f.setField(box, field, f.nearEdge(rangeOf(name)))
	f.Print(f.with(oneOf(f, mir.Add, mir.Sub), f.field(box, field), 4)) // what is read is a plain int
	switch f.Intn(3) {
	case 0: // the range belongs to the box, not to the field's name
		other := f.opaque(f.NewBox(untypedBox), box)
		f.setField(other, field, f.pastEdge(rangeOf(name)))
		f.Print(f.field(other, field))
	case 1: // the method checks no range
		f.do("setField", box, f.str(field), f.pastEdge(rangeOf(name)))
		f.Print(f.field(box, field))
	}
}

// rangeTrap stores out of a field's range, in a store that looks dead.
func (f *function) rangeTrap() func() mir.Value {
	name := oneOf(f, narrowTypes...)
	box, wrong, right := f.newTypedBox(), f.pastEdge(rangeOf(name)), f.Int(1)
	return func() mir.Value {
		f.setField(box, fieldOf(name), wrong)
		f.setField(box, fieldOf(name), right)
		return right
	}
}

func (f *function) checked(op mir.Operator, typeName string, a, b mir.Value) mir.Value {
	kind, _ := op.CheckedOp()
	in := f.Define(kind, typeName, a, b)
	in.Operator = op
	return in.Dst
}

// checkedArithmetic goes right up to the ends of a type's range, and then past them without a check.
func (f *function) checkedArithmetic() {
	name := oneOf(f, oneOf(f, narrowTypes...), oneOf(f, "i64", "u64", "usize", "isize"))
	t, small := rangeOf(name), f.with(mir.And, f.intLeaf(), 3)
	var result mir.Value
	switch choice := f.Intn(4); {
	case choice == 0:
		result = f.checked(mir.Sub, name, f.Int(t.Min()+3), small)
	case choice == 1:
		result = f.checked(mir.Mul, name, f.Int(t.Max()/3), small)
	case choice == 2 && !t.Signed:
		result = f.checked(mir.Shr, name, f.Int(t.Max()), oneOf(f, small, f.Int(int64(t.Bits)-1)))
	default:
		result = f.checked(mir.Add, name, small, f.Int(t.Max()-3))
	}
	f.Print(result)
	f.Print(f.checked(oneOf(f, mir.Lt, mir.Eq, mir.Ge), name, small, f.Int(t.Max())))
	f.observeInt(f.with(mir.Add, result, 4))
}

// overflowTrap overflows a type, in an operation that may follow its unchecked twin.
func (f *function) overflowTrap() func() mir.Value {
	name := oneOf(f, oneOf(f, narrowTypes...), "i64")
	t := rangeOf(name)
	op, a, b := mir.Add, f.hidden(mir.Int(t.Max())), f.Int(1)
	switch f.Intn(4) {
	case 0:
		op, a = mir.Sub, f.Int(t.Min())
	case 1: // an identity, on an operand that does not fit
		name, a, b = "u8", f.hidden(mir.Int(256)), f.Int(0)
	case 2: // a comparison, of an operand that does not fit
		op, name, a = oneOf(f, mir.Lt, mir.Ne), "usize", f.hidden(mir.Int(-1))
	}
	if f.chance(50) {
		f.Print(f.Apply(op, a, b))
	}
	return func() mir.Value { return f.checked(op, name, a, b) }
}

// tableLength is at least any program's core.
const tableLength = 4

// table returns the name of one of two static tables, which it declares if need be.
func (p *program) table(which int) string {
	for len(p.module.Tables) <= which {
		table := mir.Table{Name: []string{"SIZES", "STEPS"}[len(p.module.Tables)], Element: "u16"}
		for range tableLength {
			table.Values = append(table.Values, oneOf(p, p.between(0, 999), p.between(0, 999), 1<<15, 1<<16-1))
		}
		p.module.Tables = append(p.module.Tables, table)
	}
	return p.module.Tables[which].Name
}

func (f *function) load(which int, index mir.Value) mir.Value {
	return f.Define(mir.OpStaticLoad, f.table(which), index).Dst
}

// tableLoads makes loads that differ only in their table, or only in their index.
func (f *function) tableLoads() {
	index := f.coreIndex()
	f.Print(f.load(0, index))
	f.Print(f.load(1, index))
	f.observeInt(f.load(f.Intn(2), f.Int(tableLength-1)))
}

func (f *function) tableTrap() func() mir.Value {
	index := f.hidden(mir.Int(oneOf[int64](f, tableLength, -1, 1<<32)))
	return func() mir.Value { return f.load(0, index) }
}

// enum has two variants, of which the second holds a value.
type enum struct {
	name        string
	empty, full mir.Variant
}

var enums = []enum{
	{"Option", mir.Variant{Name: "None"}, mir.Variant{Name: "Some", Tag: 1}},
	{"Reply", mir.Variant{Name: "Busy", Tag: 1}, mir.Variant{Name: "Done"}},
}

func (f *function) variant(op mir.Op, e enum, v mir.Variant, args ...mir.Value) mir.Value {
	in := f.Define(op, e.name, args...)
	in.SetVariant(v)
	return in.Dst
}

func (f *function) tag(e enum, v mir.Value) mir.Value {
	return f.Define(mir.OpVariantTag, e.name, v).Dst
}

// matchVariant wraps a value, and takes it out where a test of the tag allows that.
func (f *function) matchVariant() {
	e, k := oneOf(f, enums...), oneOf(f, anInt, f.collectionKind())
	payload := f.any(k)
	v := f.variant(mir.OpVariantMake, e, e.full, payload)
	switch f.Intn(4) {
	case 0:
		v = f.either(v, f.variant(mir.OpVariantMake, e, e.full, f.fresh(k)))
	case 1, 2:
		v = f.either(v, f.variant(mir.OpVariantMake, e, e.empty))
	}
	tag := f.tag(e, f.use(v))
	f.branch(f.with(mir.Eq, tag, e.full.Tag), func() {
		f.access(k, f.variant(mir.OpVariantProject, e, e.full, v))
	}, func() { f.Print(tag) })
	f.observe(k, payload)
}

func (f *function) variantTrap() func() mir.Value {
	option, null := enums[0], f.hidden(mir.Const{})
	none := f.variant(mir.OpVariantMake, option, option.empty)
	return oneOf(f,
		func() mir.Value { return f.variant(mir.OpVariantProject, option, option.full, none) },
		func() mir.Value { return f.tag(enums[1], none) },
		func() mir.Value { return f.tag(option, f.variant(mir.OpVariantMake, option, option.full, null)) })
}
