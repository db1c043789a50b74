// Traces rays through a few shapes, with records for all values and Optional for a miss.
// args: 8
import java.util.List;
import java.util.Optional;

public class RayTracer {
    record Vector(double x, double y, double z) {
        Vector plus(Vector v) { return new Vector(x + v.x, y + v.y, z + v.z); }
        Vector minus(Vector v) { return new Vector(x - v.x, y - v.y, z - v.z); }
        Vector times(double k) { return new Vector(x * k, y * k, z * k); }
        double dot(Vector v) { return x * v.x + y * v.y + z * v.z; }
        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vector origin, Vector direction) {
        Vector at(double distance) { return origin.plus(direction.times(distance)); }
    }

    record Hit(Shape shape, double distance) {}

    interface Shape {
        Optional<Hit> intersect(Ray ray);
        Vector normal(Vector point);
        Vector colour(Vector point);
    }

    record Sphere(Vector centre, double radius, Vector paint) implements Shape {
        public Optional<Hit> intersect(Ray ray) {
            Vector toCentre = centre.minus(ray.origin);
            double along = toCentre.dot(ray.direction);
            double inside = radius * radius - toCentre.dot(toCentre) + along * along;
            return along < 0 || inside < 0 ? Optional.empty() : Optional.of(new Hit(this, along - Math.sqrt(inside)));
        }

        public Vector normal(Vector point) { return point.minus(centre).unit(); }
        public Vector colour(Vector point) { return paint; }
    }

    record Floor(Vector up) implements Shape {
        public Optional<Hit> intersect(Ray ray) {
            double slope = up.dot(ray.direction);
            return slope >= 0 ? Optional.empty() : Optional.of(new Hit(this, up.dot(ray.origin) / -slope));
        }

        public Vector normal(Vector point) { return up; }

        public Vector colour(Vector point) {
            boolean isLight = (long) (Math.floor(point.x) + Math.floor(point.z)) % 2 == 0;
            return isLight ? new Vector(1, 1, 1) : new Vector(0.1, 0.1, 0.1);
        }
    }

    final List<Shape> shapes = List.of(new Floor(new Vector(0, 1, 0)),
        new Sphere(new Vector(0, 1, 5), 1, new Vector(1, 0.2, 0.2)),
        new Sphere(new Vector(-1.7, 0.5, 4), 0.5, new Vector(0.2, 1, 0.2)),
        new Sphere(new Vector(2, 0.8, 6), 0.8, new Vector(0.2, 0.2, 1)));
    final List<Vector> lights = List.of(new Vector(-3, 5, 0), new Vector(4, 3, 1), new Vector(0, 8, 6));

    Optional<Hit> nearest(Ray ray) {
        Optional<Hit> best = Optional.empty();
        for (Shape shape : shapes) {
            Optional<Hit> hit = shape.intersect(ray).filter(h -> h.distance > 1e-6);
            if (hit.isPresent() && (best.isEmpty() || hit.get().distance < best.get().distance)) best = hit;
        }
        return best;
    }

    Vector trace(Ray ray, int depth) {
        return nearest(ray).map(hit -> shade(ray, hit, depth)).orElseGet(() -> new Vector(0.1, 0.1, 0.3));
    }

    Vector shade(Ray ray, Hit hit, int depth) {
        Vector point = ray.at(hit.distance), normal = hit.shape.normal(point), colour = new Vector(0, 0, 0);
        for (Vector light : lights) {
            Vector toLight = light.minus(point).unit();
            if (nearest(new Ray(point, toLight)).isPresent()) continue;
            colour = colour.plus(hit.shape.colour(point).times(Math.max(0, normal.dot(toLight)) / 3));
        }
        if (depth == 0) return colour;
        Vector mirrored = ray.direction.minus(normal.times(2 * normal.dot(ray.direction)));
        return colour.plus(trace(new Ray(point, mirrored), depth - 1).times(0.4));
    }

    public static void main(String[] args) {
        RayTracer scene = new RayTracer();
        long sum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            Vector eye = new Vector(round % 8 * 0.1, 1.5, 0);
            for (int pixel = 0; pixel < 160 * 160; pixel++) {
                Vector direction = new Vector(pixel % 160 / 160.0 - 0.5, 0.3 - pixel / 160 / 160.0, 1).unit();
                Vector colour = scene.trace(new Ray(eye, direction), 3);
                sum = sum * 31 + (int) (255 * (colour.x + colour.y + colour.z));
            }
        }
        System.out.println("checksum " + sum);
    }
}
