package mir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// origin is how an instruction was spelt, and the keys it had that carry no
// meaning. It is written back only while the instruction still does the same.
type origin struct {
	op       Op
	operator Operator
	name     string
	constant Const

	form      callForm
	hints     members        // of the instruction; for OpUnsupported, all but op and dst
	inner     members        // of its mir_call or value object
	callee    members        // of its callee, without the receiver if there is one
	constType jsontext.Value // the type of a const, as spelt
	opName    string         // the op of an unsupported instruction
}

// callForm is the shape of the JSON around a call.
type callForm uint8

const (
	plainCall  callForm = iota // boxcall, externcall or newbox; call with func
	calleeCall                 // call with callee
	nestedCall                 // mir_call with an inner object
	flatCall                   // mir_call without
)

var operatorsByName = func() map[string]Operator {
	byName := map[string]Operator{
		"add": Add, "sub": Sub, "mul": Mul, "div": Div, "sdiv": Div, "mod": Mod, "rem": Mod, "srem": Mod,
		"eq": Eq, "ne": Ne, "lt": Lt, "le": Le, "gt": Gt, "ge": Ge,
	}
	for operator := Add; operator <= BitNot; operator++ {
		byName[operator.String()] = operator
	}
	return byName
}()

// operandKeys holds, for each instruction with fixed operands, its JSON op and the keys of its Args.
var operandKeys = [...]struct {
	op   string
	keys []string
}{
	OpCopy:      {"copy", []string{"src"}},
	OpBinop:     {"binop", []string{"lhs", "rhs"}},
	OpCompare:   {"compare", []string{"lhs", "rhs"}},
	OpUnop:      {"unop", []string{"src"}},
	OpSelect:    {"select", []string{"cond", "then_val", "else_val"}},
	OpJump:      {"jump", nil},
	OpBranch:    {"branch", []string{"cond"}},
	OpFieldGet:  {"field_get", []string{"box"}},
	OpFieldSet:  {"field_set", []string{"box", "value"}},
	OpTypeCheck: {"typeop", []string{"src"}},
	OpTypeCast:  {"typeop", []string{"src"}},
}

// targetKeys holds the keys of a terminator's Labels.
var targetKeys = [len(operandKeys)][]string{OpJump: {"target"}, OpBranch: {"then", "else"}}

var nopNames = []string{"nop", "safepoint", "barrier", "keepalive", "release_strong"}

func (r *jsonReader) instr(raw jsontext.Value) *Instr {
	r.within = raw
	r.expect('{', "an instruction", raw)
	r.fields = r.object(raw, r.fields[:0])
	r.sorted = r.sorted && slices.IsSortedFunc(r.fields, func(a, b member) int { return strings.Compare(a.key, b.key) })
	in := &r.instrs.take(1)[0]
	var from origin
	op := r.name(&r.fields, "op")
	r.meaning(op, in, &from)
	if in.Op == OpUnsupported {
		r.fields = r.object(raw, r.fields[:0])
		r.fields.take("op")
		from, in.Args, in.Dst = origin{opName: op}, nil, NoValue
		if id, ok := parseInt(r.fields.get("dst")); ok && id <= maxID && id >= -maxID {
			in.Dst = r.operand(&r.fields, "dst")
		}
	}
	from.hints = r.fields.kept()
	if from.hints != nil || from.inner != nil || from.constType != nil || in.Op >= OpMethod || in.Op == OpNewBox {
		kept := from
		kept.op, kept.operator, kept.name, kept.constant = in.Op, in.Operator, in.Name, in.Const
		in.origin = &kept
	}
	return in
}

// meaning takes from r.fields all that the instruction's meaning depends on.
func (r *jsonReader) meaning(op string, in *Instr, from *origin) {
	switch op {
	case "const":
		in.Op, in.Dst = OpConst, r.operand(&r.fields, "dst")
		r.constant(in, from)
	case "phi":
		in.Op, in.Dst = OpPhi, r.operand(&r.fields, "dst")
		r.incoming(in)
	case "ret":
		in.Op = OpRet
		if v := r.optionalOperand("value"); v != NoValue {
			in.Args = r.args.copyOf([]Value{v})
		}
	case "newbox", "boxcall", "externcall", "call", "mir_call":
		in.Dst = r.optionalOperand("dst")
		r.call(op, in, from)
	default:
		for fixed := range operandKeys {
			if op != "" && operandKeys[fixed].op == op {
				in.Op = Op(fixed)
				r.fixedOperands(in)
				return
			}
		}
		in.Op, in.Name = OpUnsupported, op
		if slices.Contains(nopNames, op) {
			in.Op, in.Args = OpNop, r.operands(&r.fields, "values")
		}
	}
}

func (r *jsonReader) operand(fields *members, key string) Value {
	return r.valueFor(r.id(key, fields.take(key)))
}

func (r *jsonReader) optionalOperand(key string) Value {
	if raw := r.fields.take(key); raw != nil {
		return r.valueFor(r.id(key, raw))
	}
	return NoValue
}

// operands reads the list of values under key, and puts first before them.
func (r *jsonReader) operands(fields *members, key string, first ...Value) []Value {
	list := r.list(fields, key)
	args := append(r.args.take(len(first) + len(list))[:0], first...)
	for _, raw := range list {
		args = append(args, r.valueFor(r.id(key, raw)))
	}
	return args
}

func (r *jsonReader) fixedOperands(in *Instr) {
	if !in.Op.IsTerminator() && in.Op != OpFieldSet {
		in.Dst = r.operand(&r.fields, "dst")
	}
	keys := operandKeys[in.Op].keys
	in.Args = r.args.take(len(keys))
	for i, key := range keys {
		in.Args[i] = r.operand(&r.fields, key)
	}
	for _, key := range targetKeys[in.Op] {
		in.Labels = append(in.Labels, r.labelFor(r.id(key, r.fields.take(key))))
	}
	switch in.Op {
	case OpBinop, OpCompare, OpUnop:
		key := "operation"
		if r.fields.get(key) == nil && r.fields.get("op_kind") != nil {
			key = "op_kind"
		}
		at, name := r.fields.get(key), r.name(&r.fields, key)
		if in.Operator = operatorsByName[strings.ToLower(name)]; in.Operator == NoOperator || in.Operator.Op() != in.Op {
			r.fail(at, "%q is no operation of %s", name, operandKeys[in.Op].op)
		}
	case OpFieldGet, OpFieldSet:
		in.Name = r.name(&r.fields, "field")
	case OpTypeCheck:
		at, name := r.fields.get("operation"), strings.ToLower(r.name(&r.fields, "operation"))
		if name == "cast" {
			in.Op = OpTypeCast
		} else if name != "check" {
			r.fail(at, "%q is no operation of typeop", name)
		}
		in.Name = r.name(&r.fields, "target_type")
	}
}

func (r *jsonReader) incoming(in *Instr) {
	var pair []jsontext.Value
	for _, raw := range r.requiredList(&r.fields, "incoming") {
		if pair = r.array(raw, pair[:0]); len(pair) != 2 {
			r.fail(raw, `each of "incoming" must be a pair [value, block]`)
			return
		}
		in.AddIncoming(r.valueFor(r.id("incoming", pair[0])), r.labelFor(r.id("incoming", pair[1])))
	}
}

const stringType = `{"kind":"handle","box_type":"StringBox"}`

func (r *jsonReader) constant(in *Instr, from *origin) {
	raw := r.fields.take("value")
	r.expect('{', `the "value" of a const`, raw)
	fields := r.object(raw, r.nested[0][:0])
	r.nested[0] = fields
	spelt, value := fields.take("type"), fields.take("value")
	from.inner = fields.kept()
	name := describe(spelt)
	if spelt.Kind() == '"' {
		name = r.text(spelt)
	} else if string(r.object(spelt, r.nested[1][:0]).get("box_type")) == `"StringBox"` {
		name = "string"
	}
	ok := true
	switch name {
	case "i64":
		in.Const.Type = TypeInt
		in.Const.Bits, ok = parseInt(value)
		if r.f.boolHints[r.f.ValueID(in.Dst)] {
			in.Const = Bool(in.Const.Bits != 0)
		}
	case "f64":
		x, err := strconv.ParseFloat(string(value), 64)
		in.Const, ok = Float(x), err == nil
	case "bool", "i1":
		n, isInt := parseInt(value)
		in.Const, ok = Bool(n != 0 || value.Kind() == 't'), isInt || value.Kind() == 't' || value.Kind() == 'f'
	case "string":
		if ok = value.Kind() == '"'; ok {
			in.Const = String(r.text(value))
		}
	case "void":
	default:
		r.fail(spelt, "the type of a const cannot be %s", describe(spelt))
	}
	if !ok {
		r.fail(value, "a const of type %s cannot be %s", name, describe(value))
	}
	if string(spelt) != constTypes[in.Const.Type] {
		from.constType = spelt
	}
}

func (r *jsonReader) call(op string, in *Instr, from *origin) {
	fields := &r.fields
	switch {
	case op == "newbox":
		in.Op, in.Name, in.Args = OpNewBox, r.name(fields, "type"), r.operands(fields, "args")
	case op == "boxcall":
		in.Op, in.Name = OpMethod, r.name(fields, "method")
		in.Args = r.operands(fields, "args", r.operand(fields, "box"))
	case op == "externcall":
		in.Op, in.Extern, in.Name, in.Args = OpCall, true, r.name(fields, "func"), r.operands(fields, "args")
	case op == "call" && fields.get("callee").Kind() != '{':
		in.Op, in.Args = OpCallValue, r.operands(fields, "args", r.operand(fields, "func"))
	case op == "call":
		from.form = calleeCall
		r.callee(fields, in, from)
	case fields.get("mir_call") == nil:
		from.form = flatCall
		r.callee(fields, in, from)
	default:
		from.form = nestedCall
		inner := r.object(fields.take("mir_call"), nil)
		r.callee(&inner, in, from)
		from.inner = inner.kept()
	}
}

// callee reads the callee and args of a call.
func (r *jsonReader) callee(fields *members, in *Instr, from *origin) {
	raw := fields.take("callee")
	r.expect('{', `"callee"`, raw)
	from.callee = r.object(raw, nil)
	callee := append(r.nested[0][:0], from.callee...)
	r.nested[0] = callee
	in.Op = OpCall
	switch kind := r.name(&callee, "type"); kind {
	case "Global", "Extern":
		in.Name, in.Extern = r.name(&callee, "name"), kind == "Extern"
	case "Constructor":
		key := "box_name"
		if callee.get(key) == nil && callee.get("box_type") != nil {
			key = "box_type"
		}
		in.Op, in.Name = OpNewBox, r.name(&callee, key)
	case "Method":
		in.Name = r.name(&callee, "name")
		if callee.take("receiver") != nil {
			in.Op, in.MayRepeat = OpMethod, true
			in.Args = r.operands(fields, "args", r.operand(&from.callee, "receiver"))
			return
		}
		in.Args = r.operands(fields, "args")
		in.Name = MethodFunction(r.name(&callee, "box_name"), in.Name, len(in.Args))
		return
	default:
		in.Op, in.Name = OpUnsupported, "call of a "+kind
	}
	in.Args = r.operands(fields, "args")
}
