package script

import (
	"context"
	_ "embed"
	"sync"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"
	"github.com/dop251/goja_nodejs/url"

	"github.com/clawqa/clawqa/internal/pause"
)

//go:embed globals.js
var globalsSource string

var globalsProgram = sync.OnceValues(func() (*goja.Program, error) {
	return goja.Compile("globals.js", globalsSource, true)
})

func (l *Loop) installGlobals() error {
	// Loading the modules by hand leaves out require, which reads any file.
	module := l.VM.NewObject()
	if err := module.Set("exports", l.VM.GlobalObject()); err != nil {
		return err
	}
	buffer.Require(l.VM, module)
	url.Require(l.VM, module)

	own, err := l.install(globalsProgram, l.VM.GlobalObject(), l.VM.ToValue(l.startTimer))
	if err != nil {
		return err
	}
	l.enter, l.settle, l.all = own.Get("enter"), own.Get("settle"), own.Get("all")
	l.parse, l.stringify, l.newError = own.Get("parse"), own.Get("stringify"), own.Get("Error")
	return nil
}

// install calls the function that a program gives, and returns the object that it makes.
func (l *Loop) install(compiled func() (*goja.Program, error), args ...goja.Value) (*goja.Object, error) {
	program, err := compiled()
	if err != nil {
		return nil, err
	}
	value, err := l.VM.RunProgram(program)
	if err != nil {
		return nil, err
	}
	install, _ := goja.AssertFunction(value)
	if value, err = install(nil, args...); err != nil {
		return nil, err
	}
	return value.ToObject(l.VM), nil
}

// startTimer returns a promise of whether the time has passed, as opposed to its context having ended.
func (l *Loop) startTimer(ms float64) goja.Value {
	return l.Go(func(ctx context.Context) (any, error) {
		return pause.For(ctx, time.Duration(ms*float64(time.Millisecond))) == nil, nil
	})
}
