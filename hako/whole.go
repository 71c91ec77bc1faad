package hako

import "slices"

// Whole returns the program as one file that uses no other. An alias becomes a second name for its box.
func (p *Program) Whole() *File {
	if len(p.Files) == 1 && len(p.Main().Usings) == 0 {
		return p.Main()
	}
	whole := &File{Path: p.Main().Path, Script: p.Main().Script}
	for _, file := range p.Files {
		whole.TypeNames, whole.Tables = append(whole.TypeNames, file.TypeNames...), append(whole.Tables, file.Tables...)
		whole.Enums, whole.Functions = append(whole.Enums, file.Enums...), append(whole.Functions, file.Functions...)
		whole.Boxes = append(whole.Boxes, file.Boxes...)
	}
	for _, file := range p.Files {
		for _, using := range file.Usings {
			taken := slices.ContainsFunc(whole.Boxes, func(b *Box) bool { return b.Name == using.Alias })
			if using.Alias != "" && !taken && p.used[using] != nil {
				whole.Boxes = append(aliased(p.used[using], using.Alias), whole.Boxes...)
			}
		}
	}
	return whole
}

// aliased returns a copy of a file's first static box under another name, if it has one.
func aliased(file *File, alias string) []*Box {
	at := slices.IndexFunc(file.Boxes, func(b *Box) bool { return b.Kind == StaticBox })
	if at < 0 {
		return nil
	}
	renamed := *file.Boxes[at]
	renamed.Name = alias
	return []*Box{&renamed}
}
