package mir

import (
	"slices"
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

	source *Source
}

// callForm is the shape of the JSON around a call.
type callForm uint8

const (
	plainCall   callForm = iota // boxcall, externcall or newbox; call with func
	calleeCall                  // call with callee
	nestedCall                  // mir_call with an inner object
	flatCall                    // mir_call without
	factoryCall                 // a boxcall on the name of a box; see Factory
)

// otherKeys holds what else Hakorune's readers take in place of a key.
var otherKeys = map[string][]string{
	"operation":   {"op_kind", "cmp"},
	"src":         {"value"},
	"target_type": {"ty"},
}

// spelt returns the key under which the fields hold what key stands for.
func (ms members) spelt(key string, others ...string) string {
	if ms.get(key) != nil {
		return key
	}
	for _, other := range others {
		if ms.get(other) != nil {
			return other
		}
	}
	return key
}

// opsByJSON finds the ops that have jsonKeys. Where two share a name, it has the first.
var opsByJSON = func() map[string]Op {
	byName := map[string]Op{}
	for op, info := range slices.Backward(ops[:]) {
		if info.json.op != "" {
			byName[info.json.op] = Op(op)
		}
	}
	return byName
}()

var nopNames = []string{"nop", "safepoint", "barrier", "keepalive", ReleaseStrong}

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
		id, ok := parseInt(r.fields.get("dst"))
		if ok && id <= maxID && id >= -maxID {
			in.Dst = r.operand(&r.fields, "dst")
		}
	}
	from.hints = r.fields.kept()
	if from.hints != nil || from.inner != nil || from.constType != nil || in.Op.info().dst == mayDefine {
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
	case "debug_log":
		in.Op, in.Name, in.Args = OpDebug, r.name(&r.fields, "message"), r.operands(&r.fields, "values")
	case "newbox", "boxcall", "externcall", "call", "mir_call":
		in.Dst = r.optionalOperand(&r.fields, "dst")
		r.call(op, in, from)
	default:
		keyed, known := opsByJSON[op]
		if known {
			in.Op = keyed
			r.keyedParts(in)
			return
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

func (r *jsonReader) optionalOperand(fields *members, key string) Value {
	raw := fields.take(key)
	if raw != nil {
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

// key returns the key under which the instruction being read holds what usual stands for.
func (r *jsonReader) key(usual string) string {
	if r.fields.get(usual) != nil {
		return usual
	}
	return r.fields.spelt(usual, otherKeys[usual]...)
}

// keyedParts reads an op that has jsonKeys.
func (r *jsonReader) keyedParts(in *Instr) {
	info := in.Op.info()
	if info.dst == defines {
		in.Dst = r.operand(&r.fields, "dst")
	}
	in.Args = r.args.take(len(info.json.args))
	for i, key := range info.json.args {
		if info.args == maybeOne {
			in.Args[i] = r.optionalOperand(&r.fields, key)
		} else {
			in.Args[i] = r.operand(&r.fields, r.key(key))
		}
	}
	if len(in.Args) == 0 || in.Args[0] == NoValue {
		in.Args = nil
	}
	for _, key := range info.json.labels {
		in.Labels = append(in.Labels, r.labelFor(r.id(key, r.fields.take(key))))
	}
	if info.json.name != "" {
		in.Name = r.name(&r.fields, r.key(info.json.name))
	}
	switch in.Op {
	case OpBinop, OpCompare, OpUnop, OpTypeCheck:
		r.operation(in)
	case OpVariantMake, OpVariantProject:
		in.SetVariant(Variant{r.name(&r.fields, "variant"), r.id("tag", r.fields.take("tag"))})
	default:
	}
}

func (r *jsonReader) operation(in *Instr) {
	key := r.key("operation")
	at := r.fields.get(key)
	if at == nil && in.Op == OpCompare {
		in.Operator = Eq // as Hakorune's reader has it
		return
	}
	name := r.name(&r.fields, key)
	lower := strings.ToLower(name)
	switch {
	case in.Op == OpTypeCheck && (lower == "check" || lower == "is"):
	case in.Op == OpTypeCheck && (lower == "cast" || lower == "as"):
		in.Op = OpTypeCast
	case operatorsByName[lower].Op() == in.Op:
		in.Operator = operatorsByName[lower]
	default:
		r.fail(at, "%q is no operation of %s", name, in.Op.info().json.op)
	}
}

func (r *jsonReader) incoming(in *Instr) {
	var pair []jsontext.Value
	for _, raw := range r.requiredList(&r.fields, "incoming") {
		pair = r.array(raw, pair[:0])
		if len(pair) != 2 {
			r.fail(raw, `each of "incoming" must be a pair [value, block]`)
			return
		}
		in.AddIncoming(r.valueFor(r.id("incoming", pair[0])), r.labelFor(r.id("incoming", pair[1])))
	}
}
