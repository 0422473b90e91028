// The Wind Compass. Sizes are in mm, and z = 0 is the top of the sensor's chip. Nobody has printed this yet.
// Export one part with: openscad -D 'part="base"' -o base.stl compass.scad

part = "all"; // [all, section, base, arrow, cap, peg]

magnet_diameter = 4;
magnet_length = 2;
// From the chip to the magnet's centre
height = 15;
// The brass rod, which is cut to the length that the console shows
pivot_diameter = 2;
// How much wider than what goes into it your printer needs a hole
fit = 0.15;
// Length and width of the sensor's board
sensor_board = [25.4, 17.8];
// Of the chip from the middle of that board, seen from the chip's side
chip_offset = [0, 0];
// How far the board's tallest part stands above the chip
sensor_clearance = 2;
dial_diameter = 150;
// From the pivot to the tip
arrow_length = 60;
arrow_width = 18;
peg_radius = 30;
peg_diameter = 3;

/* [Hidden] */
$fn = 64;
tiny = 0.01;
floor_z = -4;
deck_z = sensor_clearance + 3;
blade_z = deck_z + 1.5;  // the arrow rides on a collar this high, whose width sets the friction
blade = 2;
hub_diameter = 11;
pivot_foot = sensor_clearance + 1;
pivot_top = height - magnet_diameter / 2 - 2;
hub_top = height + magnet_diameter / 2 + 0.5;

assert(pivot_top > blade_z + 3, "The hub is too short to hold the pivot: raise height.");
echo(pivot_length = pivot_top - pivot_foot);

module rod(diameter, from, to) translate([0, 0, from]) cylinder(d = diameter, h = to - from);

module base() difference() {
    union() {
        rod(dial_diameter, floor_z, deck_z);
        rod(pivot_diameter + 4, deck_z - tiny, blade_z);
    }
    rod(pivot_diameter + fit / 2, pivot_foot, blade_z + 1);
    // The sensor's pocket, and a channel for its cable
    translate([-chip_offset.x, -chip_offset.y, floor_z - 1]) linear_extrude(sensor_clearance - floor_z + 1) {
        square(sensor_board + [2 * fit, 2 * fit], center = true);
        translate([0, -4]) square([dial_diameter, 8]);
    }
    for (sector = [0 : 7]) rotate(-45 * sector) {
        translate([0, peg_radius, 0]) rod(peg_diameter, floor_z + 1, deck_z + 1);
        translate([0, 0, deck_z - 0.6]) linear_extrude(1) {
            rotate(22.5) translate([-0.3, 10]) square([0.6, dial_diameter / 2]);
            translate([0, dial_diameter / 2 - 8])
                text(["N", "NE", "E", "SE", "S", "SW", "W", "NW"][sector], 8, halign = "center", valign = "center", $fn = 12);
        }
    }
}

// A triangle of length L balances a rectangle of the same width and length L / sqrt(3).
module arrow() difference() {
    half = arrow_width / 2;
    tail = arrow_length / sqrt(3);
    union() {
        translate([0, 0, blade_z]) linear_extrude(blade)
            polygon([[0, arrow_length], [half, 0], [half, -tail], [-half, -tail], [-half, 0]]);
        rod(hub_diameter, blade_z, hub_top);
    }
    rod(pivot_diameter + fit, blade_z - 1, pivot_top + 0.5);
    // The magnet drops in on its side, with its flat faces looking along the arrow.
    hull() for (lift = [0, magnet_diameter]) translate([0, 0, height + lift]) rotate([90, 0, 0])
        cylinder(d = magnet_diameter + fit, h = magnet_length + fit, center = true);
    // The tail's hole is only for balance.
    for (y = [peg_radius, -peg_radius]) translate([0, y, 0]) rod(peg_diameter + fit, blade_z - 1, blade_z + blade + 1);
}

// Glued on with epoxy, once the slot is full of it too.
module cap() difference() {
    rod(hub_diameter + 3, hub_top - 5, hub_top + 1.5);
    rod(hub_diameter + fit, hub_top - 6, hub_top);
}

// Tapered, so that it wedges the arrow exactly on a mark. Its handle is too large to swallow.
module peg() translate([0, peg_radius, 0]) {
    translate([0, 0, deck_z - 5]) cylinder(d1 = peg_diameter - 0.4, d2 = peg_diameter + 0.5, h = 12);
    translate([0, 0, deck_z + 7 - tiny]) cylinder(d1 = peg_diameter + 0.5, d2 = 36, h = 17);
}

module assembled(cut) {
    module piece(colour) color(colour) render() difference() {
        children();
        if (cut) translate([0, -100, -50]) cube(200);
    }
    piece("wheat") base();
    piece("indianred") arrow();
    piece("teal") cap();
    piece("goldenrod") rod(pivot_diameter, pivot_foot, pivot_top);
    piece("dimgray") translate([0, 0, height]) rotate([90, 0, 0]) cylinder(d = magnet_diameter, h = magnet_length, center = true);
    piece("darkgreen") translate([0, 0, -1.8]) cube([sensor_board.x, sensor_board.y, 1.6], center = true);
    piece("black") translate([0, 0, -0.5]) cube([2, 2, 1], center = true);
}

if (part == "base") translate([0, 0, -floor_z]) base();
else if (part == "arrow") translate([0, 0, -blade_z]) arrow();
else if (part == "cap") rotate([180, 0, 0]) translate([0, 0, -hub_top - 1.5]) cap();
else if (part == "peg") rotate([180, 0, 0]) translate([0, -peg_radius, -deck_z - 24 + tiny]) peg();
else assembled(part == "section");
