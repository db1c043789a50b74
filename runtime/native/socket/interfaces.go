package socket

import (
	"net"
	"slices"
	"strings"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const (
	interfaceClass = "java/net/NetworkInterface"
	interfaceType  = "L" + interfaceClass + ";"
	bindingClass   = "java/net/InterfaceAddress"
)

var (
	interfaceName      = env.RefField{Class: interfaceClass, Name: "name"}
	interfaceDisplay   = env.RefField{Class: interfaceClass, Name: "displayName"}
	interfaceAddresses = env.RefField{Class: interfaceClass, Name: "addrs"}
	interfaceBindings  = env.RefField{Class: interfaceClass, Name: "bindings"}
	interfaceChildren  = env.RefField{Class: interfaceClass, Name: "childs"}
	interfaceParent    = env.RefField{Class: interfaceClass, Name: "parent"}
	interfaceIndex     = env.Field[int32]{Class: interfaceClass, Name: "index"}
	interfaceVirtual   = env.Field[bool]{Class: interfaceClass, Name: "virtual"}

	bindingAddress   = env.RefField{Class: bindingClass, Name: "address"}
	bindingBroadcast = env.RefField{Class: bindingClass, Name: "broadcast"}
	bindingPrefix    = env.Field[int16]{Class: bindingClass, Name: "maskLength"}
)

func devices(t *env.Thread) []*device {
	withIPv6 := usesIPv6(t)
	all, err := sys.Once(t, func() ([]*device, error) { return listDevices(withIPv6) })
	checkPlain(t, err)
	return all
}

// findDevice looks among aliases too, and returns nil if nothing matches.
func findDevice(t *env.Thread, matches func(*device) bool) *device {
	for _, d := range devices(t) {
		family := append([]*device{d}, d.children...)
		if at := slices.IndexFunc(family, matches); at >= 0 {
			return family[at]
		}
	}
	return nil
}

func deviceAt(t *env.Thread, index int) *device {
	return findDevice(t, func(d *device) bool { return d.index == index })
}

func deviceWith(t *env.Thread, e endpoint) *device {
	return findDevice(t, func(d *device) bool { return d.has(e.ip) })
}

// object makes the NetworkInterface, or null for nil.
func (d *device) object(t *env.Thread) env.Handle {
	if d == nil {
		return env.Handle{}
	}
	object, name := t.New(interfaceClass, "()V"), t.NewPlatformString(d.name)
	interfaceName.Assign(t, object, name)
	interfaceDisplay.Assign(t, object, name)
	*interfaceIndex.At(object.Ref()), *interfaceVirtual.At(object.Ref()) = int32(d.index), strings.Contains(d.name, ":")
	addresses := t.NewObjects("java/net/InetAddress", len(d.bindings), func(i int) env.Arg {
		e := endpoint{ip: d.bindings[i].prefix.Addr(), scope: uint32(d.index)}
		inet := e.inet(t, env.Handle{})
		if e.ip.Is6() {
			holder := inet6Part.Get(t, inet.Ref())
			inet6Interface.Set(t, holder, object.Ref())
			*inet6HasInterface.At(holder) = true
		}
		return inet
	})
	interfaceAddresses.Assign(t, object, addresses)
	interfaceBindings.Assign(t, object, t.NewObjects(bindingClass, len(d.bindings), func(i int) env.Arg {
		bound := t.New(bindingClass, "()V")
		bindingAddress.Set(t, bound.Ref(), t.Element(addresses.Ref(), i))
		*bindingPrefix.At(bound.Ref()) = int16(d.bindings[i].prefix.Bits())
		if broadcast := d.bindings[i].broadcast; broadcast.IsValid() {
			bindingBroadcast.Assign(t, bound, endpoint{ip: broadcast}.inet(t, env.Handle{}))
		}
		return bound
	}))
	interfaceChildren.Assign(t, object, t.NewObjects(interfaceClass, len(d.children), func(i int) env.Arg {
		child := d.children[i].object(t)
		interfaceParent.Assign(t, child, object)
		return child
	}))
	return object
}

func networkInterface(m env.Methods) {
	m.Empty("init()V")
	m.Add("getAll()["+interfaceType, func(t *env.Thread, _ env.Args) env.Value {
		all := devices(t)
		if len(all) == 0 {
			return env.Null
		}
		return t.NewObjects(interfaceClass, len(all), func(i int) env.Arg { return all[i].object(t) }).Value()
	})
	m.Add("getByName0("+stringType+")"+interfaceType, func(t *env.Thread, a env.Args) env.Value {
		name := t.PlatformString(a.Ref(0))
		return findDevice(t, func(d *device) bool { return d.name == name }).object(t).Value()
	})
	m.Add("getByIndex0(I)"+interfaceType, func(t *env.Thread, a env.Args) env.Value {
		return deviceAt(t, int(a.Int(0))).object(t).Value()
	})
	m.Add("getByInetAddress0("+inetType+")"+interfaceType, func(t *env.Thread, a env.Args) env.Value {
		return deviceWith(t, endpointOf(t, a.Ref(0), 0)).object(t).Value()
	})
	m.Add("boundInetAddress0("+inetType+")Z", func(t *env.Thread, a env.Args) env.Value {
		return env.Bool(deviceWith(t, endpointOf(t, a.Ref(0), 0)) != nil)
	})
	for question, flags := range map[string]net.Flags{
		"isUp0":              net.FlagUp | net.FlagRunning,
		"isLoopback0":        net.FlagLoopback,
		"isP2P0":             net.FlagPointToPoint,
		"supportsMulticast0": net.FlagMulticast,
	} {
		m.Add(question+"("+stringType+"I)Z", func(t *env.Thread, a env.Args) env.Value {
			return env.Bool(linkAt(t, a.Int(1)).Flags&flags == flags)
		})
	}
	m.Add("getMTU0("+stringType+"I)I", func(t *env.Thread, a env.Args) env.Value {
		return env.Int(linkAt(t, a.Int(1)).MTU)
	})
	m.Add("getMacAddr0([B"+stringType+"I)[B", func(t *env.Thread, a env.Args) env.Value {
		if hardware := linkAt(t, a.Int(2)).HardwareAddr; hardware != nil {
			return t.NewBytes(hardware).Value()
		}
		return env.Null
	})
}

func linkAt(t *env.Thread, index int32) *net.Interface {
	link, err := sys.Once(t, func() (*net.Interface, error) { return net.InterfaceByIndex(int(index)) })
	if err != nil {
		t.Throw(sys.SocketException, "No such device")
	}
	return link
}
