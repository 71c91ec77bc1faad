package gen

import (
	"strconv"

	"github.com/prepcheck/prepcheck/mir"
)

// part is a piece of an object's state.
type part uint8

const (
	anElement part = iota
	theSize
	theText
	aKey // whether a map has it
	aField
)

// location is a part of some object, which any function can read and change, under any name of the object.
type location struct {
	part part
	kind kind // of the object; anInt for a box with fields
	key  mir.Const
	name string // of the field, or of the method that reads
}

// place is a location in one function. Its accesses all have the same operands, so that they look alike.
type place struct {
	*function
	location
	operand mir.Value
}

func (f *function) at(l location) place { return place{f, l, f.Const(l.key)} }

func (f *function) canLocate() bool { return f.has(Arrays) || f.has(Maps) }

// locate chooses a location, and an object that has it.
func (f *function) locate() (place, mir.Value) {
	l := location{kind: f.collectionKind(), key: mir.Int(f.between(0, f.core-1))}
	switch choice := f.Intn(12); {
	case choice < 4 && f.has(Boxes):
		l.part, l.kind, l.name = aField, anInt, oneOf(f, "count", "next")
		p, box := f.at(l), f.NewBox("Point")
		if f.chance(60) {
			p.write(box)
		}
		return p, box
	case choice == 4 || choice == 5:
		l.part, l.name = theSize, oneOf(f, "length", "size", "len")
	case choice == 6 && f.has(Strings):
		l.part, l.key, l.name = theText, mir.String(""), oneOf(f, "+", "+", "toString", "values")
	case (choice == 7 || choice == 8) && f.has(Maps):
		l.part, l.kind, l.key = aKey, intMap, mir.Int(f.between(7, 9))
		p, table := f.at(l), f.subject(intMap)
		p.write(table)
		return p, table
	}
	return f.at(l), f.subject(l.kind)
}

func (p place) read(object mir.Value) mir.Value {
	switch {
	case p.part == aField:
		return p.field(object, p.name)
	case p.part == theSize:
		return p.Method(p.name, object)
	case p.part == theText && p.name == "+":
		return p.Apply(mir.Add, p.operand, object)
	case p.part == theText && p.name == "values" && p.kind.isMap():
		return p.Method("values", object)
	case p.part == theText:
		return p.Method("toString", object)
	case p.part == anElement || p.has(Edges) && p.chance(50):
		return p.Method("get", object, p.operand)
	case p.has(Results):
		return p.Method("has", object, p.operand)
	}
	return p.merge(p.Method("has", object, p.operand), p.Int(1), p.Int(2))
}

// write sets the location in the one plain way.
func (p place) write(object mir.Value) {
	switch {
	case p.part == aField:
		p.setField(object, p.name, p.changing())
	case p.part == anElement || p.part == aKey:
		p.do("set", object, p.operand, p.changing())
	case p.kind.isMap():
		p.do("set", object, p.changing(), p.intLeaf())
	default:
		p.do("push", object, p.changing())
	}
}

// change alters the location in any way.
func (p place) change(object mir.Value) {
	switch choice := p.Intn(8); {
	case p.kind == intArray && p.has(Methods) && p.chance(25):
		p.rearrange(object)
	case p.part == aKey && choice < 3:
		p.do("clear", object)
		p.fill(p.kind, object)
	case p.part == aKey:
		p.do(oneOf(p, "delete", "remove"), object, p.operand)
	case p.part == aField && choice == 0:
		p.do("setField", object, p.str(p.name), p.changing())
	case p.part == anElement && choice < 4:
		p.do("set", object, p.sameKey(), p.changing())
	case p.part == aField || p.part == anElement || p.kind.isMap() || choice > 3:
		p.write(object)
	case choice == 3 && p.shrinks:
		p.write(object)
		p.Print(p.read(object))
		p.pop(object)
	default:
		p.do("set", object, p.length(object), p.changing())
	}
}

// sameKey returns the element's key under another name; or one that may be it.
func (p place) sameKey() mir.Value {
	switch choice := p.Intn(4); {
	case choice < 2 && p.kind.isMap() && p.has(Strings):
		return p.str(strconv.FormatInt(p.key.Bits, 10))
	case choice == 2:
		return p.with(mir.Sub, p.Int(p.key.Bits+1), 1)
	case choice == 3:
		return p.coreIndex()
	}
	return p.Const(p.key)
}

// changing returns an int that is unlikely to be what is stored already.
func (f *function) changing() mir.Value {
	counter, inLoop := f.counter()
	if inLoop {
		return f.with(mir.Add, counter.value, f.between(20, 90))
	}
	return f.Int(f.between(20, 90))
}
