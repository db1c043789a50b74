package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	pb "govm/proto/govmv1"
)

// PropertiesDate is the layout of the date comment.
const PropertiesDate = "Mon Jan 02 15:04:05 MST 2006"

// The characters with a short escape, and the letters that stand for them.
const (
	controls       = "\t\n\r\f"
	controlLetters = "tnrf"
)

// Properties renders what Properties.store writes.
func Properties(properties *pb.Properties) []byte {
	b := []byte("#" + properties.Date + "\n")
	for _, entry := range properties.Entries {
		b = append(appendEscaped(b, entry.Key, true), '=')
		b = append(appendEscaped(b, entry.Value, false), '\n')
	}
	return b
}

func appendEscaped(b []byte, text string, isKey bool) []byte {
	for i, unit := range utf16.Encode([]rune(text)) {
		switch control := strings.IndexRune(controls, rune(unit)); {
		case control >= 0:
			b = append(b, '\\', controlLetters[control])
		case unit < ' ' || unit > '~':
			b = fmt.Appendf(b, `\u%04X`, unit)
		case strings.ContainsRune(`\=:#!`, rune(unit)) || unit == ' ' && (isKey || i == 0):
			b = append(b, '\\', byte(unit))
		default:
			b = append(b, byte(unit))
		}
	}
	return b
}

// ParseProperties reads what Properties.store writes.
func ParseProperties(text string) (*pb.Properties, error) {
	properties := &pb.Properties{}
	for line := range Lines(text) {
		if date, ok := strings.CutPrefix(line, "#"); ok {
			properties.Date = date
		} else if line != "" {
			entry := parseProperty(line)
			if entry == nil {
				return nil, fmt.Errorf("not a property: %s", Excerpt(line))
			}
			properties.Entries = append(properties.Entries, entry)
		}
	}
	return properties, nil
}

func parseProperty(line string) (entry *pb.Properties_Entry) {
	var units []uint16
	for i := 0; i < len(line); i++ {
		unit := uint16(line[i])
		switch {
		case unit == '=' && entry == nil:
			entry, units = &pb.Properties_Entry{Key: string(utf16.Decode(units))}, nil
			continue
		case strings.HasPrefix(line[i:], `\u`):
			code, err := strconv.ParseUint(line[i+2:min(i+6, len(line))], 16, 16)
			if err != nil {
				return nil
			}
			unit, i = uint16(code), i+5
		case unit == '\\' && i+1 < len(line):
			i++
			unit = uint16(line[i])
			if control := strings.IndexByte(controlLetters, line[i]); control >= 0 {
				unit = uint16(controls[control])
			}
		}
		units = append(units, unit)
	}
	if entry != nil {
		entry.Value = string(utf16.Decode(units))
	}
	return entry
}
