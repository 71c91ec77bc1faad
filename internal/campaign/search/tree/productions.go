package tree

import (
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

// production is one way to make an expression of some operands, or a statement if it gives None.
type production struct {
	kind     Kind
	operator mir.Operator
	name     string
	gives    Type
	takes    []Type
	weight   int
	needs    gen.Features
}

func call(weight int, gives Type, name string, takes ...Type) production {
	return production{kind: Method, name: name, gives: gives, takes: takes, weight: weight}
}

func construct(weight int, gives Type, kind Kind, name string, takes ...Type) production {
	return production{kind: kind, name: name, gives: gives, takes: takes, weight: weight}
}

func (p production) needing(features gen.Features) production {
	p.needs |= features
	return p
}

// productions is the grammar of expressions and stores. The weights follow how often each is written in programs.
var productions = append(operations(),
	call(60, Int, "get", Array, index),
	call(14, Int, "length", Array),
	call(5, Int, "pop", Array),
	call(1, Int, "indexOf", Array, Int).needing(gen.Methods),
	call(60, None, "set", Array, index, Int),
	call(20, None, "push", Array, Int),
	call(6, None, "pop", Array),
	call(1, None, "insert", Array, index, Int).needing(gen.Methods),
	call(1, None, "remove", Array, index).needing(gen.Methods),
	call(3, None, "clear", Array).needing(gen.Methods),
	call(1, None, "reverse", Array).needing(gen.Methods),
	call(1, None, "sort", Array).needing(gen.Methods),
	call(1, Bool, "contains", Array, Int).needing(gen.Methods),
	call(1, Array, "slice", Array, index, index).needing(gen.Methods),
	call(30, Array, "get", Shelf, index),
	call(4, Int, "length", Shelf),
	call(20, None, "set", Shelf, index, Array),
	call(10, None, "push", Shelf, Array),

	call(50, Int, "get", Map, key),
	call(10, Int, "size", Map),
	call(70, Bool, "has", Map, key),
	call(60, None, "set", Map, key, Int),
	call(20, None, "delete", Map, key),
	call(1, Array, "values", Map),
	call(2, None, "clear", Map).needing(gen.Methods),

	construct(30, Int, GetField, "x", Box),
	construct(20, Int, GetField, "y", Box),
	construct(40, None, SetField, "x", Box, Int),
	construct(25, None, SetField, "y", Box, Int),
	construct(10, Box, GetField, "next", Box).needing(gen.Aliasing),
	construct(10, Array, GetField, "items", Box).needing(gen.Aliasing),
	construct(8, None, SetField, "next", Box, Box).needing(gen.Aliasing),
	construct(8, None, SetField, "items", Box, Array).needing(gen.Aliasing),

	call(30, Int, "length", Text),
	call(12, Int, "indexOf", Text, Text),
	call(3, Int, "lastIndexOf", Text, Text),
	call(16, Text, "substring", Text, index, index),
	call(4, Text, "toString", Int),
	call(2, Text, "toString", Float),
	call(2, Text, "concat", Text, Text).needing(gen.Methods),
	call(3, Text, "replace", Text, Text, Text).needing(gen.Methods),
	call(2, Int, "indexOf", Text, Text, index),
	call(4, Bool, "contains", Text, Text),
	call(4, Bool, "startsWith", Text, Text),
	production{kind: Apply, operator: mir.Add, gives: Text, takes: []Type{Text, Int}, weight: 8},
	production{kind: Apply, operator: mir.Add, gives: Text, takes: []Type{Int, Text}, weight: 4},
	production{kind: Apply, operator: mir.Add, gives: Text, takes: []Type{Text, Array}, weight: 8},
	production{kind: Apply, operator: mir.Add, gives: Float, takes: []Type{Float, Int}, weight: 4},
	production{kind: Apply, operator: mir.Eq, gives: Bool, takes: []Type{Float, Int}, weight: 4},

	construct(12, Bool, AndAlso, "", Bool, Bool),
	construct(10, Bool, OrElse, "", Bool, Bool),
	construct(2, Bool, Is, "Integer", Int).needing(gen.TypeOps),
	construct(1, Bool, Is, "String", Int).needing(gen.TypeOps),
	construct(2, Bool, Is, "Float", Float).needing(gen.TypeOps),
	construct(2, Bool, Is, "String", Text).needing(gen.TypeOps),
	construct(1, Bool, Is, "ArrayBox", Array).needing(gen.TypeOps|gen.Boxes),
	construct(7, Bool, Is, baseClass, Box).needing(gen.TypeOps),
	construct(3, Bool, Is, otherClass, Box).needing(gen.TypeOps),
	construct(1, Int, Cast, "Integer", Int).needing(gen.TypeOps),
	construct(3, Box, Cast, baseClass, Box).needing(gen.TypeOps),
)

var operatorFeatures = map[mir.Operator]gen.Features{
	mir.And: gen.Bitwise, mir.Or: gen.Bitwise, mir.Xor: gen.Bitwise,
	mir.Shl: gen.Bits, mir.Shr: gen.Bits, mir.Neg: gen.Bits, mir.Not: gen.Bits, mir.BitNot: gen.Bits,
}

// operations lists each operator on each type that it takes, and the choices between two values.
func operations() (all []production) {
	weights := map[mir.Operator]int{mir.Add: 24, mir.Sub: 14, mir.Mul: 14, mir.Lt: 12, mir.Eq: 12}
	for t := Int; t < numTypes; t++ {
		for _, operator := range pick.Operators {
			if !operator.Takes().Has(mirTypes[t].Set()) {
				continue
			}
			p := production{Apply, operator, "", resultOf(operator, t), []Type{t, t}, max(weights[operator], 7), operatorFeatures[operator]}
			if operator.Op() == mir.OpUnop {
				p.takes = p.takes[:1]
			}
			if t != Int && operator.Op() == mir.OpCompare || t != Bool && operator == mir.Not {
				p.weight /= 3
			}
			all = append(all, p)
		}
		all = append(all, construct(5, t, Select, "", condition, t, t), construct(4, t, Choose, "", condition, t, t), construct(1, t, Copy, "", t))
	}
	return all
}

var typeFeatures = [numTypes]gen.Features{
	Float: gen.Floats, Text: gen.Strings, Array: gen.Arrays, Map: gen.Maps, Box: gen.Boxes, Shelf: gen.Arrays | gen.Aliasing,
}
