package hako

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// builtinTypeNames are the names that source has for the built-in types. MIR has more, such as Str,
// and in source each of those is the name of a box.
var builtinTypeNames = []string{
	"Integer", "Int", "I64", "IntegerBox", "Float", "F64", "FloatBox", "Bool", "Boolean", "BoolBox",
	"String", "StringBox", "Void", "VoidBox", "NullBox", mir.ArrayBox, mir.MapBox,
}

// mirTypeName returns the name under which a typeop tests for a type of the source, if there is one.
func mirTypeName(name string) (string, bool) {
	_, isExact := mir.IntTypeNamed(name)
	switch {
	case isExact || name == "I64": // at run time they are all ints
		return "Integer", true
	case name == "Unit":
		return "Void", true
	}
	return name, slices.Contains(builtinTypeNames, name) || mir.Target(name) == mir.Boxes
}

// typeOperation lowers a test or a cast, to the type that a string literal names.
func (l *lowering) typeOperation(test bool, value mir.Value, typ Expr) mir.Value {
	name := typ.(*Literal).Value.Text
	if test {
		return l.hasType(value, name)
	}
	return l.cast(value, name)
}

// hasType lowers a test for a type.
func (l *lowering) hasType(value mir.Value, name string) mir.Value {
	target, isTarget := mirTypeName(name)
	if isTarget {
		return l.define(mir.OpTypeCheck, target, value).Dst
	}
	test := l.define(mir.OpCall, "nyash.any.is_type_h", value, l.constant(mir.String(name)))
	test.Extern = true
	return l.apply(mir.Ne, test.Dst, l.constant(mir.Int(0)))
}

// cast lowers a cast, which traps on a value of another type.
func (l *lowering) cast(value mir.Value, name string) mir.Value {
	target, isTarget := mirTypeName(name)
	if isTarget {
		return l.define(mir.OpTypeCast, target, value).Dst
	}
	trueOrNull := l.define(mir.OpSelect, "", l.hasType(value, name), l.constant(mir.Bool(true)), l.null())
	l.define(mir.OpTypeCast, "Bool", trueOrNull.Dst)
	return value
}
