package gen

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// tableMethods are the methods of a box that acts as an array. Each does
// something more than an array would, so that calling the array's instead shows.
var tableMethods = []fixed{
	{"get", 2, func(b *mir.Builder, p []mir.Value) mir.Value {
		return b.Apply(mir.Add, b.Method("get", items(b), p[1]), b.Int(int64(len(b.Func.Name))))
	}},
	{"set", 3, func(b *mir.Builder, p []mir.Value) mir.Value {
		b.Effect(mir.OpMethod, "set", items(b), p[1], b.Apply(mir.Add, p[2], b.Int(1)))
		return p[1]
	}},
	{"push", 2, func(b *mir.Builder, p []mir.Value) mir.Value {
		b.Effect(mir.OpMethod, "push", items(b), b.Apply(mir.Sub, p[1], b.Int(1)))
		return p[1]
	}},
	{"length", 1, func(b *mir.Builder, _ []mir.Value) mir.Value {
		b.Print(items(b))
		return b.Int(-1)
	}},
}

func items(b *mir.Builder) mir.Value { return b.Define(mir.OpFieldGet, "items", b.Func.Params[0]).Dst }

// tableBoxes are the names of such boxes; the second is a trap for a test of the name's prefix or suffix.
var tableBoxes = [...]string{"Stack", "RingArrayBox"}

func (f *function) newTableBox() mir.Value {
	which := f.Intn(4) / 3
	name := tableBoxes[which]
	f.makesBox[which] = true
	box, items := f.NewBox(name), f.any(intArray)
	if f.chance(50) {
		f.setField(box, "items", items)
		return box
	}
	f.define(mir.MethodFunction(name, "birth", 1), fixed{params: 2, build: func(b *mir.Builder, p []mir.Value) mir.Value {
		b.Effect(mir.OpFieldSet, "items", p...)
		return mir.NoValue
	}})
	f.do("birth", box, items)
	return box
}

// defineBoxMethods gives each such box that the program makes the methods that it may call on one.
func (p *program) defineBoxMethods() {
	for i, box := range tableBoxes {
		for _, method := range tableMethods {
			if p.makesBox[i] && slices.Contains(p.tableCalls, method.name) {
				p.define(mir.MethodFunction(box, method.name, method.params-1), method)
			}
		}
	}
}

// on returns the name of a method, having noted it if the receiver may be such a box.
func (f *function) on(k kind, name string) string {
	if k >= aBox && !slices.Contains(f.tableCalls, name) {
		f.tableCalls = append(f.tableCalls, name)
	}
	return name
}

func (f *function) boxStatement() {
	box := f.any(aBox)
	switch choice := f.Intn(8); {
	case choice == 0:
		f.setField(box, "items", f.any(intArray))
	case choice == 1:
		f.access(intArray, f.field(box, "items"))
	case choice == 2 && f.has(TypeOps):
		f.Print(f.Define(mir.OpTypeCheck, oneOf(f, "Stack", "StackBox", mir.ArrayBox, mir.MapBox, "RingArray"), f.either(box, f.any(intArray))).Dst)
	case choice == 3 && f.has(Maps): // one field, and two kinds of collection
		holder := f.NewBox("Holder")
		for _, k := range []kind{intArray, intMap} {
			f.setField(holder, "held", f.any(k))
			f.access(k, f.field(holder, "held"))
		}
	case choice == 4 && f.has(BoxText):
		f.Print(oneOf(f, box, f.Method("toString", box)))
	default:
		f.access(aBox, box)
	}
}
