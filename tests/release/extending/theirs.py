# theirs.py
class IdentityTracker:
    def init(self, image, box):
        self.box = box

    def update(self, image):
        return self.box
