package upgrade

import (
	"math/rand/v2"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

type object = map[string]any

func parse(text string) object {
	o := object{}
	if err := yaml.Unmarshal([]byte(text), &o); err != nil {
		panic(text + ": " + err.Error())
	}
	return o
}

func get[T any](o object, path ...string) T {
	found, _, _ := unstructured.NestedFieldNoCopy(o, path...)
	value, _ := found.(T)
	return value
}

func put(o object, value any, path ...string) {
	if err := unstructured.SetNestedField(o, value, path...); err != nil {
		panic(err)
	}
}

// merge returns a new object, in which the later of any two values wins.
func merge(objects ...object) object {
	out := object{}
	for _, o := range objects {
		for key, value := range o {
			if inner, ok := value.(object); ok {
				out[key] = merge(get[object](out, key), inner)
			} else {
				out[key] = runtime.DeepCopyJSONValue(value)
			}
		}
	}
	return out
}

func pick[T any](random *rand.Rand, choices ...T) T {
	return choices[random.IntN(len(choices))]
}

func chance(random *rand.Rand, percent int) bool {
	return random.IntN(100) < percent
}
