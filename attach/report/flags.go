package report

import (
	"bytes"
	"fmt"
	"strings"

	pb "govm/proto/govmv1"
)

// Flag renders a flag as an option: -XX:+Name or -XX:Name=value.
func Flag(flag *pb.Flag) string {
	switch {
	case flag.Type != "bool":
		return "-XX:" + flag.Name + "=" + flag.Value
	case flag.Value == "true":
		return "-XX:+" + flag.Name
	}
	return "-XX:-" + flag.Name
}

// ParseFlag reads what Flag renders. That text shows the type only of a bool.
func ParseFlag(text string) (*pb.Flag, error) {
	option, ok := strings.CutPrefix(strings.TrimSuffix(text, "\n"), "-XX:")
	if ok && option != "" && (option[0] == '+' || option[0] == '-') {
		return &pb.Flag{Name: option[1:], Type: "bool", Value: fmt.Sprint(option[0] == '+')}, nil
	}
	if name, value, found := strings.Cut(option, "="); ok && found {
		return &pb.Flag{Name: name, Value: value}, nil
	}
	return nil, fmt.Errorf("not a flag: %s", Excerpt(text))
}

// ChangedFlags renders VM.flags: the flags that do not have their default, on one line.
func ChangedFlags(flags []*pb.Flag) []byte {
	var b []byte
	for _, flag := range flags {
		if flag.Origin > pb.Flag_DEFAULT {
			b = append(b, Flag(flag)+" "...)
		}
	}
	return append(b, '\n')
}

// FlagTable renders VM.flags -all, which is also the text of -XX:+PrintFlagsFinal.
func FlagTable(flags []*pb.Flag) []byte {
	var b bytes.Buffer
	b.WriteString("[Global flags]\n")
	for _, flag := range flags {
		kind := "{product}"
		if flag.Manageable {
			kind = "{manageable}"
		}
		origin := strings.ReplaceAll(strings.ToLower(flag.Origin.String()), "_", " ")
		fmt.Fprintf(&b, "%9s %-39s  = %-30s %20s {%s}\n", flag.Type, flag.Name, flag.Value, kind, origin)
	}
	return b.Bytes()
}

// ParseFlagTable reads VM.flags -all. JDK 8 tells only whether a flag has its default.
func ParseFlagTable(text string) ([]*pb.Flag, error) {
	var flags []*pb.Flag
	for line := range Lines(text) {
		kind, rest := cutWord(line)
		name, rest := cutWord(rest)
		assign, rest := cutWord(rest)
		rest, category, ok := CutLast(rest, "{")
		if !ok || assign != "=" && assign != ":=" {
			continue
		}
		flag := &pb.Flag{Name: name, Type: kind}
		if before, previous, ok := CutLast(rest, "{"); ok && strings.HasSuffix(previous, "} ") {
			origin, _, _ := strings.Cut(strings.TrimSuffix(category, "}"), ",")
			flag.Origin = pb.Flag_Origin(pb.Flag_Origin_value[strings.ReplaceAll(strings.ToUpper(origin), " ", "_")])
			rest, category = before, previous
		} else if assign == "=" {
			flag.Origin = pb.Flag_DEFAULT
		}
		flag.Value, flag.Manageable = strings.TrimSpace(rest), strings.Contains(category, "manageable")
		flags = append(flags, flag)
	}
	if flags == nil {
		return nil, fmt.Errorf("not a table of flags: %s", Excerpt(text))
	}
	return flags, nil
}

// NoSuchFlag is HotSpot's answer to a question about an unknown flag.
func NoSuchFlag(name string) string { return "no such flag '" + name + "'" }
