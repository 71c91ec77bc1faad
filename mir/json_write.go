package mir

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON returns the module in its Dialect and Layout, ending in a newline.
func (m *Module) JSON() []byte {
	out := make([]byte, 0, 64*m.Size()+64)
	out = append(out, '{')
	if m.Dialect == Unified && m.hints.get("schema_version") == nil {
		out = append(out, `"schema_version":"1.0",`...)
	}
	out = append(out, `"functions":[`...)
	tables := map[string]Table{}
	for _, table := range m.Tables {
		tables[table.Name] = table
	}
	for i, f := range m.Functions {
		w := jsonWriter{out: appendComma(out, i), f: f, dialect: m.Dialect, tables: tables}
		w.function()
		out = w.out
	}
	out = append(appendMembers(append(out, ']'), m.withDeclarations(m.trueHints())), '}')
	if m.Layout != (Layout{}) {
		options := []jsontext.Options{jsontext.ReorderRawObjects(m.Layout.Sorted)}
		if m.Layout.Indented {
			options = append(options, jsontext.WithIndent("  "))
		}
		_ = (*jsontext.Value)(&out).Format(options...) // well formed by construction
	}
	return append(out, '\n')
}

// SourceJSON returns the very JSON that the module was read from, as UTF-8; or
// JSON() for a module that was cloned or built. Real optimizers react to spelling.
func (m *Module) SourceJSON() []byte {
	if m.source != nil {
		return m.source
	}
	return m.JSON()
}

type jsonWriter struct {
	out     []byte
	f       *Function
	dialect Dialect
	tables  map[string]Table
	texts   map[Value]string // the string constants, once a Factory needs them
}

func (w *jsonWriter) raw(text string) { w.out = append(w.out, text...) }

func (w *jsonWriter) key(key string) {
	w.out = append(append(append(w.out, ',', '"'), key...), '"', ':')
}

func (w *jsonWriter) text(key, text string) {
	w.key(key)
	w.out = appendString(w.out, text)
}

func (w *jsonWriter) id(id int64) { w.out = strconv.AppendInt(w.out, id, 10) }

func (w *jsonWriter) value(key string, v Value) {
	w.key(key)
	if v == NoValue {
		w.raw("null")
		return
	}
	w.id(w.f.ValueID(v))
}

func (w *jsonWriter) values(key string, values []Value) {
	w.key(key)
	w.raw("[")
	for i, v := range values {
		w.out = appendComma(w.out, i)
		w.id(w.f.ValueID(v))
	}
	w.raw("]")
}

func (w *jsonWriter) closeObject(hints members) { w.out = append(appendMembers(w.out, hints), '}') }

func (w *jsonWriter) op(name string) {
	w.out = appendString(append(w.out, `{"op":`...), name)
}

func (w *jsonWriter) function() {
	w.out = appendString(append(w.out, `{"name":`...), w.f.Name)
	w.values("params", w.f.Params)
	w.raw(`,"blocks":[`)
	for i, block := range w.f.Blocks {
		w.out = append(appendComma(w.out, i), `{"id":`...)
		w.id(w.f.BlockID(block.Label))
		w.raw(`,"instructions":[`)
		for j, in := range block.Instrs {
			w.out = appendComma(w.out, j)
			w.instr(in)
		}
		w.raw("]")
		w.closeObject(block.hints)
	}
	w.raw("]")
	w.closeObject(w.f.withRoutes(w.f.trueHints()))
}

var noOrigin origin

// spelling returns the instruction's origin if that still describes it.
func (in *Instr) spelling() *origin {
	o := in.origin
	if o != nil && o.op == in.Op && o.operator == in.Operator && o.name == in.Name && o.constant == in.Const {
		return o
	}
	return &noOrigin
}

func (w *jsonWriter) instr(in *Instr) {
	from := in.spelling()
	switch in.Op {
	case OpConst:
		w.constant(in, from)
	case OpPhi:
		w.phi(in)
	case OpDebug:
		w.debug(in)
	case OpNewBox, OpMethod, OpCall, OpCallValue:
		w.call(in, from)
	case OpNop:
		w.op(in.Name)
		if len(in.Args) > 0 || in.Name == "keepalive" || in.Name == ReleaseStrong {
			w.values("values", in.Args)
		}
	case OpUnsupported:
		w.op(from.opName)
		if in.Dst != NoValue {
			w.value("dst", in.Dst)
		}
	default:
		w.keyedParts(in, from)
	}
	w.closeObject(from.hints)
}

// keyedParts writes an op that has jsonKeys.
func (w *jsonWriter) keyedParts(in *Instr, from *origin) {
	spelling := &in.Op.info().json
	w.op(spelling.op)
	if in.Dst != NoValue {
		w.value("dst", in.Dst)
	}
	w.particulars(in, from)
	if spelling.name != "" {
		w.text(spelling.name, in.Name)
	}
	for i, key := range spelling.args {
		if i < len(in.Args) {
			w.value(key, in.Args[i])
		} else {
			w.value(key, NoValue)
		}
	}
	for i, key := range spelling.labels {
		w.key(key)
		w.id(w.f.BlockID(in.Labels[i]))
	}
}

// particulars writes the keys that jsonKeys does not describe.
func (w *jsonWriter) particulars(in *Instr, from *origin) {
	switch in.Op {
	case OpBinop, OpCompare, OpUnop, OpChecked, OpCheckedCompare:
		w.text("operation", in.Operator.String())
	case OpTypeCheck, OpTypeCast:
		w.text("operation", in.Op.String())
	case OpVariantMake, OpVariantProject:
		w.text("variant", in.Variant().Name)
		w.key("tag")
		w.id(in.Variant().Tag)
	case OpStaticLoad:
		if from.hints == nil {
			table := w.tables[in.Name]
			w.out = appendMembers(w.out, table.layout())
			w.key("len")
			w.id(int64(len(table.Values)))
		}
	default:
	}
}

func (w *jsonWriter) debug(in *Instr) {
	if len(in.Args) == 1 {
		w.op("debug")
		w.value("value", in.Args[0])
	} else {
		w.op("debug_log")
		w.values("values", in.Args)
	}
	w.text("message", in.Name)
}

func (w *jsonWriter) phi(in *Instr) {
	w.op("phi")
	w.value("dst", in.Dst)
	w.raw(`,"incoming":[`)
	for i, v := range in.Args {
		w.out = append(appendComma(w.out, i), '[')
		w.id(w.f.ValueID(v))
		w.raw(",")
		w.id(w.f.BlockID(in.Labels[i]))
		w.raw("]")
	}
	w.raw("]")
}

// constTypes is how new constants spell their type.
var constTypes = [NumTypes]string{
	TypeNull: `"void"`, TypeBool: `"bool"`, TypeInt: `"i64"`, TypeFloat: `"f64"`, TypeString: stringType,
}

func (w *jsonWriter) constant(in *Instr, from *origin) {
	w.op("const")
	w.value("dst", in.Dst)
	w.raw(`,"value":{"type":`)
	// A bool spelt as an int is one only while the function's hints say so.
	boolAsInt := in.Const.Type == TypeBool && (string(from.constType) == `"i64"` || string(from.constType) == `"int"`)
	spelt := from.constType != nil && (!boolAsInt || w.f.boolHints[w.f.ValueID(in.Dst)])
	if spelt {
		w.out = appendCompact(w.out, from.constType)
	} else {
		w.raw(constTypes[in.Const.Type])
	}
	w.key("value")
	switch c := in.Const; {
	case c.Type == TypeString:
		w.out = appendString(w.out, c.Text)
	case c.Type == TypeFloat || c.Type == TypeBool && !spelt:
		w.raw(c.String())
	default:
		w.id(c.Bits)
	}
	w.closeObject(from.inner)
}

// formOf keeps the shape that a call was read with, and gives a new call its dialect's.
func (w *jsonWriter) formOf(in *Instr, from *origin) callForm {
	switch {
	case in.Op == OpCallValue || in.Op == OpMethod && !in.ByCallee:
		return plainCall
	case from.form != plainCall:
		return from.form
	case in.Op == OpNewBox || from != &noOrigin && in.Op == OpCall:
		return plainCall
	case w.dialect == Unified:
		return nestedCall
	case in.Extern && strings.Contains(in.Name, "."): // Hakorune's reader wants a dot in an externcall
		return plainCall
	}
	return calleeCall
}

func (w *jsonWriter) call(in *Instr, from *origin) {
	if from.form == factoryCall {
		in, from = w.asFactoryBoxcall(in), &noOrigin
	}
	form := w.formOf(in, from)
	w.op(callOp(in.Op, form))
	w.value("dst", in.Dst)
	args := in.Args
	if in.Op == OpMethod || in.Op == OpCallValue {
		args = args[1:]
	}
	switch {
	case form == nestedCall:
		w.raw(`,"mir_call":{"callee":`)
		w.callee(in, from)
		w.values("args", args)
		w.closeObject(from.inner)
		return
	case form != plainCall:
		w.key("callee")
		w.callee(in, from)
	case in.Op == OpNewBox:
		w.text("type", in.Name)
	case in.Op == OpMethod:
		w.value("box", in.Args[0])
		w.text("method", in.Name)
	case in.Op == OpCallValue:
		w.value("func", in.Args[0])
	default:
		w.text("func", in.Name)
	}
	w.values("args", args)
}

func callOp(op Op, form callForm) string {
	switch {
	case form == nestedCall || form == flatCall:
		return "mir_call"
	case form == calleeCall || op == OpCallValue:
		return "call"
	case op == OpNewBox:
		return "newbox"
	case op == OpMethod:
		return "boxcall"
	}
	return "externcall"
}

func (w *jsonWriter) callee(in *Instr, from *origin) {
	if from.callee != nil {
		object := objectOf(from.callee)
		w.out = append(w.out, object[:len(object)-1]...)
	} else {
		kind := "Global"
		if in.Op == OpMethod {
			kind = "Method"
		} else if in.Extern {
			kind = "Extern"
		}
		w.raw(`{"type":"` + kind + `"`)
		w.text("name", in.Name)
	}
	if in.Op == OpMethod {
		w.value("receiver", in.Args[0])
	}
	w.raw("}")
}
