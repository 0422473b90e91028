/*
 * For the test guest only: I2C bus 1 with an LIS3MDL on it, and the GPIO chip of a Pi's header.
 * The test works them through /dev/pi-field and /sys/module/pi_parts/parameters.
 */
#include <linux/delay.h>
#include <linux/gpio/driver.h>
#include <linux/i2c.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

/* ---- The field: a track of x, y and z in nT, played from when it is written. Its last second repeats. */

#define TRACK_RATE 155

static DEFINE_MUTEX(sensor_lock);
static s32 (*track)[3];
static u64 track_length, track_began;

static ssize_t play_track(struct file *file, const char __user *data, size_t size, loff_t *at)
{
	void *fresh;

	if (size < TRACK_RATE * sizeof(*track))
		return -EINVAL;
	fresh = vmemdup_user(data, size);
	if (IS_ERR(fresh))
		return PTR_ERR(fresh);
	mutex_lock(&sensor_lock);
	kvfree(track);
	track = fresh;
	track_length = size / sizeof(*track);
	track_began = ktime_get_ns();
	mutex_unlock(&sensor_lock);
	return size;
}

static const struct file_operations field_operations = { .owner = THIS_MODULE, .write = play_track };
static struct miscdevice field = { .minor = MISC_DYNAMIC_MINOR, .name = "pi-field", .fops = &field_operations };

/* ---- The sensor */

enum { ADDRESS = 0x1C, WHO_AM_I = 0x0F, CTRL1 = 0x20, CTRL2, CTRL3, CTRL4, CTRL5, OUT = 0x28 };
#define BIT_NS 16000 /* 62.5 kHz, which is what the bus of an idle Zero 2 W runs at */

static u8 registers[0x80], pointer;
static u64 converted;
static bool plugged = true;
static unsigned long transfers, readings, fresh_readings;
module_param(transfers, ulong, 0444);
module_param(readings, ulong, 0444);
module_param(fresh_readings, ulong, 0444); /* those that gave a conversion not read before */

static void power_up(void)
{
	memset(registers, 0, sizeof(registers));
	registers[WHO_AM_I] = 0x3D;
	registers[CTRL1] = 0x10;
	registers[CTRL3] = 0x03; /* switched off */
}

static void convert(void)
{
	static const int counts_a_gauss[] = { 6842, 3421, 2281, 1711 };
	u64 step = (ktime_get_ns() - track_began) * TRACK_RATE / NSEC_PER_SEC;
	int axis;

	readings++;
	if (!(registers[CTRL1] & 0x02)) /* the slow rates, from 0.625 to 80 a second, roughly */
		step -= step % (256 >> (registers[CTRL1] >> 2 & 7));
	if (!track || registers[CTRL3] & 3 || step == converted)
		return;
	converted = step;
	fresh_readings++;
	if (step >= track_length)
		step = track_length - TRACK_RATE + (step - track_length) % TRACK_RATE;
	for (axis = 0; axis < 3; axis++) {
		s64 counts = (s64)track[step][axis] * counts_a_gauss[registers[CTRL2] >> 5 & 3] / 100000;

		counts = clamp_t(s64, counts, S16_MIN, S16_MAX);
		registers[OUT + 2 * axis] = counts;
		registers[OUT + 2 * axis + 1] = counts >> 8;
	}
}

static void exchange(struct i2c_msg *message)
{
	int i = 0;

	if (message->flags & I2C_M_RD) {
		for (; i < message->len; i++, pointer = (pointer + 1) % 0x80) {
			if (pointer == OUT)
				convert();
			message->buf[i] = registers[pointer];
		}
		return;
	}
	if (message->len)
		pointer = message->buf[i++] & 0x7F;
	for (; i < message->len; i++, pointer = (pointer + 1) % 0x80) {
		if (pointer == CTRL2 && message->buf[i] & 0x04) /* soft reset */
			power_up();
		else if (pointer >= CTRL1 && pointer <= CTRL5)
			registers[pointer] = message->buf[i];
	}
}

static int transfer(struct i2c_adapter *adapter, struct i2c_msg *messages, int count)
{
	unsigned long microseconds = 0;
	int i;

	if (!plugged || messages[0].addr != ADDRESS)
		return -EREMOTEIO;
	mutex_lock(&sensor_lock);
	transfers++;
	for (i = 0; i < count; i++) {
		exchange(&messages[i]);
		microseconds += (1 + messages[i].len) * 9 * BIT_NS / 1000;
	}
	mutex_unlock(&sensor_lock);
	usleep_range(microseconds, microseconds); /* as long as the bytes take on the wires */
	return count;
}

static u32 abilities(struct i2c_adapter *adapter)
{
	return I2C_FUNC_I2C | I2C_FUNC_SMBUS_EMUL;
}

static const struct i2c_algorithm algorithm = { .master_xfer = transfer, .functionality = abilities };
static struct i2c_adapter bus = { .owner = THIS_MODULE, .nr = 1, .name = "bcm2835 (i2c@7e804000)", .algo = &algorithm };

static int plug(const char *text, const struct kernel_param *parameter)
{
	power_up();
	return kstrtobool(text, &plugged);
}
module_param_call(plugged, plug, NULL, NULL, 0200);

/* "21 00" changes register 0x21 as noise on the bus would. */
static int garble(const char *text, const struct kernel_param *parameter)
{
	u8 which, value;

	if (sscanf(text, "%hhx %hhx", &which, &value) != 2 || which >= sizeof(registers))
		return -EINVAL;
	registers[which] = value;
	return 0;
}
module_param_call(garble, garble, NULL, NULL, 0200);

/* ---- The pins. A button joins its line to ground; a line that is not pulled up reads low. */

#define LINES 54

static u64 grounded, pulled_up, outputs, driven_high, watched_rising, watched_falling, unmasked;
static unsigned long pulses; /* on any output: the buzzer is the only one */
module_param(pulses, ulong, 0444);

static void set_bit_of(u64 *bits, unsigned int line, bool on)
{
	*bits = on ? *bits | BIT_ULL(line) : *bits & ~BIT_ULL(line);
}

static int get_level(struct gpio_chip *chip, unsigned int line)
{
	return ((outputs & driven_high) | (~outputs & pulled_up & ~grounded)) >> line & 1;
}

static void set_level(struct gpio_chip *chip, unsigned int line, int high)
{
	pulses += high && !(driven_high >> line & 1);
	set_bit_of(&driven_high, line, high);
}

static int get_direction(struct gpio_chip *chip, unsigned int line)
{
	return outputs >> line & 1 ? GPIO_LINE_DIRECTION_OUT : GPIO_LINE_DIRECTION_IN;
}

static int make_input(struct gpio_chip *chip, unsigned int line)
{
	set_bit_of(&outputs, line, false);
	return 0;
}

static int make_output(struct gpio_chip *chip, unsigned int line, int high)
{
	set_bit_of(&outputs, line, true);
	set_level(chip, line, high);
	return 0;
}

static int set_bias(struct gpio_chip *chip, unsigned int line, unsigned long config)
{
	enum pin_config_param wanted = pinconf_to_config_param(config);

	if (wanted != PIN_CONFIG_BIAS_PULL_UP && wanted != PIN_CONFIG_BIAS_PULL_DOWN && wanted != PIN_CONFIG_BIAS_DISABLE)
		return -ENOTSUPP;
	set_bit_of(&pulled_up, line, wanted == PIN_CONFIG_BIAS_PULL_UP);
	return 0;
}

static void mask(struct irq_data *data)
{
	set_bit_of(&unmasked, data->hwirq, false);
}

static void unmask(struct irq_data *data)
{
	set_bit_of(&unmasked, data->hwirq, true);
}

static int watch_edges(struct irq_data *data, unsigned int type)
{
	set_bit_of(&watched_rising, data->hwirq, type & IRQ_TYPE_EDGE_RISING);
	set_bit_of(&watched_falling, data->hwirq, type & IRQ_TYPE_EDGE_FALLING);
	return 0;
}

static const struct irq_chip interrupts = {
	.name = "pinctrl-bcm2835", .irq_mask = mask, .irq_unmask = unmask, .irq_set_type = watch_edges,
	.flags = IRQCHIP_IMMUTABLE, GPIOCHIP_IRQ_RESOURCE_HELPERS,
};

static struct gpio_chip header = {
	.owner = THIS_MODULE, .label = "pinctrl-bcm2835", .base = -1, .ngpio = LINES,
	.get = get_level, .set = set_level, .set_config = set_bias,
	.get_direction = get_direction, .direction_input = make_input, .direction_output = make_output,
	.irq = { .handler = handle_simple_irq, .default_type = IRQ_TYPE_NONE },
};

/* "17 1" closes the button on GPIO17, and "17 0" opens it. */
static int press(const char *text, const struct kernel_param *parameter)
{
	unsigned int line, down;
	int before, after;

	if (sscanf(text, "%u %u", &line, &down) != 2 || line >= LINES)
		return -EINVAL;
	before = get_level(&header, line);
	set_bit_of(&grounded, line, down);
	after = get_level(&header, line);
	if (after != before && (unmasked & (after ? watched_rising : watched_falling)) >> line & 1)
		generic_handle_domain_irq_safe(header.irq.domain, line);
	return 0;
}
module_param_call(press, press, NULL, NULL, 0200);

static int __init connect_parts(void)
{
	struct platform_device *parent = platform_device_register_simple("pi-parts", -1, NULL, 0);

	if (IS_ERR(parent))
		return PTR_ERR(parent);
	power_up();
	header.parent = bus.dev.parent = &parent->dev;
	gpio_irq_chip_set_chip(&header.irq, &interrupts);
	return misc_register(&field) ?: i2c_add_numbered_adapter(&bus) ?: gpiochip_add_data(&header, NULL);
}
module_init(connect_parts);

MODULE_LICENSE("Dual MIT/GPL"); /* the kernel lends its GPIO and I2C functions only to such modules */
