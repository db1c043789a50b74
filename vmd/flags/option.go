package flags

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// option is what follows "-XX:". A sign gives the value true or false.
type option struct {
	text, name, value string
	hasSign, hasValue bool
}

func splitOption(text string) option {
	o := option{text: text, hasSign: strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-")}
	o.name, o.value, o.hasValue = strings.Cut(text, "=")
	if o.hasSign {
		o.name, o.value = o.name[1:], strconv.FormatBool(text[0] == '+')
	}
	return o
}

// assign gives a field the option's value, if that is of its type.
func (o option) assign(f field) (err error) {
	switch isBool := f.kind() == "bool"; {
	case isBool && !o.hasSign:
		return fmt.Errorf("Missing +/- setting for VM option '%s'", o.text)
	case !isBool && o.hasSign:
		return fmt.Errorf("Unexpected +/- setting in VM option '%s'", o.text[1:])
	case isBool && o.hasValue:
		err = errors.New("it takes no value")
	case !isBool && !o.hasValue:
		err = errors.New("it needs a value")
	default:
		err = f.parse(o.value)
	}
	if err != nil {
		return fmt.Errorf("Improperly specified VM option '%s': %w", o.text, err)
	}
	return nil
}
