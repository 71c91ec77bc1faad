package hako

// Inspect calls visit on a node and, if that returns true, on all within it, in source order.
func Inspect(node Node, visit func(Node) bool) {
	if !visit(node) {
		return
	}
	for _, child := range Children(node) {
		Inspect(child, visit)
	}
}

// Children lists the statements and expressions directly in a node, in source order.
func Children(node Node) []Node {
	switch n := node.(type) {
	case *Block:
		return present(n.Stmts...)
	case *Local:
		return present(n.Value)
	case *Assign:
		return present(n.Target, n.Value)
	case *If:
		return present[Node](n.Cond, n.Then, n.Else)
	case *GuardLet:
		return present[Node](n.Value, n.Else)
	case *Loop:
		return present[Node](n.Cond, n.Body)
	case *RangeLoop:
		return present[Node](n.From, n.To, n.Body)
	case *Return:
		return present(n.Value)
	case *PrintStmt:
		return present(n.Value)
	case *ExprStmt:
		return present(n.Value)
	case *Cleanup:
		return present(n.Body, n.Handler)
	case *Fini:
		return present(n.Handler)
	case *Unary:
		return present(n.Operand)
	case *Binary:
		return present(n.Left, n.Right)
	case *Ternary:
		return present(n.Cond, n.Then, n.Else)
	case *Call:
		return present(n.Args...)
	case *MethodCall:
		return append(present(n.Receiver), present(n.Args...)...)
	case *FieldOf:
		return present(n.Owner)
	case *Index:
		return present(n.Owner, n.Key)
	case *New:
		return present(n.Args...)
	case *Array:
		return present(n.Items...)
	case *Map:
		return entryValues(n.Entries)
	case *NewRecord:
		return entryValues(n.Entries)
	case *With:
		return append(present(n.Base), entryValues(n.Entries)...)
	case *NewVariant:
		return present(n.Args...)
	case *Check:
		return entryValues(n.Entries)
	case *Match:
		children := present(n.Subject)
		for _, arm := range n.Arms {
			children = append(children, present(arm.Guard, arm.Value)...)
		}
		return append(children, present(n.Default)...)
	}
	return nil
}

// present leaves out the optional parts that are missing.
func present[N Node](parts ...N) []Node {
	var nodes []Node
	for _, part := range parts {
		if Node(part) != nil {
			nodes = append(nodes, part)
		}
	}
	return nodes
}

func entryValues(entries []Entry) []Node {
	var nodes []Node
	for _, entry := range entries {
		nodes = append(nodes, entry.Value)
	}
	return nodes
}
