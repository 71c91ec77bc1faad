package mir

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

const stringType = `{"kind":"handle","box_type":"StringBox"}`

var constTypesByName = map[string]Type{
	"void": TypeNull, "bool": TypeBool, "i1": TypeBool, "i64": TypeInt, "int": TypeInt,
	"f64": TypeFloat, "float": TypeFloat, "string": TypeString, "String": TypeString,
}

// bareConstTypes gives the type of a value that stands without one.
var bareConstTypes = map[jsontext.Kind]Type{'0': TypeInt, 't': TypeBool, 'f': TypeBool, '"': TypeString}

func (r *jsonReader) constant(in *Instr, from *origin) {
	value := r.fields.take("value")
	t, bare := bareConstTypes[value.Kind()]
	if !bare {
		r.expect('{', `the "value" of a const`, value)
		fields := r.object(value, r.nested[0][:0])
		r.nested[0] = fields
		spelt := fields.take("type")
		t, value = r.constType(spelt), fields.take("value")
		from.inner = fields.kept()
		if string(spelt) != constTypes[t] || t == TypeInt && r.f.boolHints[r.f.ValueID(in.Dst)] {
			from.constType = spelt
		}
	}
	c, fits := r.constValue(t, value)
	if !fits {
		r.fail(value, "a const of type %s cannot be %s", constTypeNames[t], describe(value))
	}
	if t == TypeInt && r.f.boolHints[r.f.ValueID(in.Dst)] {
		c = Bool(c.Bits != 0)
	}
	in.Const = c
}

var constTypeNames = [NumTypes]string{TypeNull: "void", TypeBool: "bool", TypeInt: "i64", TypeFloat: "f64", TypeString: "string"}

func (r *jsonReader) constType(spelt jsontext.Value) Type {
	if spelt.Kind() == '"' {
		t, known := constTypesByName[r.text(spelt)]
		if known {
			return t
		}
	}
	if string(r.object(spelt, r.nested[1][:0]).get("box_type")) != `"StringBox"` {
		r.fail(spelt, "the type of a const cannot be %s", describe(spelt))
	}
	return TypeString
}

func (r *jsonReader) constValue(t Type, value jsontext.Value) (Const, bool) {
	switch t {
	case TypeInt:
		n, isInt := parseInt(value)
		return Int(n), isInt
	case TypeFloat:
		x, err := strconv.ParseFloat(string(value), 64)
		return Float(x), err == nil
	case TypeBool:
		return boolConst(value)
	case TypeString:
		return String(r.text(value)), value.Kind() == '"'
	default:
		return Const{}, true
	}
}

func boolConst(value jsontext.Value) (Const, bool) {
	switch string(value) {
	case "true", `"true"`, `"1"`:
		return Bool(true), true
	case "false", `"false"`, `"0"`:
		return Bool(false), true
	}
	n, isInt := parseInt(value)
	return Bool(n != 0), isInt
}
