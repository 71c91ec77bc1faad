package mir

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
	case op == "call":
		from.form = calleeCall
		r.callee(fields, in, from)
	case fields.get("mir_call") == nil:
		from.form = flatCall
		r.callee(fields, in, from)
	default:
		from.form = nestedCall
		inner := r.innerCall()
		innerDst := r.optionalOperand(&inner, "dst")
		if in.Dst == NoValue {
			in.Dst = innerDst
		}
		r.callee(&inner, in, from)
		from.inner = inner.kept()
	}
}

// innerCall returns the inner object of a mir_call, with the parts that were left outside it.
func (r *jsonReader) innerCall() members {
	inner := r.object(r.fields.take("mir_call"), nil)
	for _, key := range []string{"callee", "args"} {
		outer := r.fields.take(key)
		if outer != nil && inner.get(key) == nil {
			inner = append(inner, member{key, outer})
		}
	}
	return inner
}

// callee reads the callee and args of a call.
func (r *jsonReader) callee(fields *members, in *Instr, from *origin) {
	raw := fields.take("callee")
	if raw == nil && fields.get("func") != nil {
		in.Op, in.Args = OpCallValue, r.operands(fields, "args", r.operand(fields, "func"))
		return
	}
	if raw == nil && fields.get("name") != nil { // as the NumericCore pass writes it
		in.Op, in.Name, in.Args = OpCall, r.name(fields, "name"), r.operands(fields, "args")
		return
	}
	r.expect('{', `"callee"`, raw)
	from.callee = r.object(raw, nil)
	callee := append(r.nested[0][:0], from.callee...)
	r.nested[0] = callee
	switch kind := r.name(&callee, "type"); kind {
	case "Global", "Extern":
		in.Op, in.Name, in.Extern = OpCall, r.name(&callee, "name"), kind == "Extern"
	case "Constructor":
		in.Op, in.Name = OpNewBox, r.name(&callee, callee.spelt("name", "box_type", "box_name"))
	case "Method":
		r.methodCallee(fields, callee, in, from)
		return
	default:
		in.Op, in.Name = OpUnsupported, "call of a "+kind
	}
	in.Args = r.operands(fields, "args")
}

func (r *jsonReader) methodCallee(fields *members, callee members, in *Instr, from *origin) {
	method := r.name(&callee, callee.spelt("method", "name"))
	if callee.take("receiver") == nil {
		in.Op, in.Args = OpCall, r.operands(fields, "args")
		in.Name = MethodFunction(r.name(&callee, "box_name"), method, len(in.Args))
		return
	}
	in.Op, in.Name, in.ByCallee = OpMethod, method, true
	in.Args = r.operands(fields, "args", r.operand(&from.callee, "receiver"))
}
