# mine.py
import cv2


class Template:
    def __init__(self, reach=20):
        self.reach = reach

    def init(self, frame, box):
        self.x, self.y, self.w, self.h = (max(round(value), 0) for value in box)
        self.template = frame[self.y : self.y + self.h, self.x : self.x + self.w]

    def update(self, frame):
        left, top = max(self.x - self.reach, 0), max(self.y - self.reach, 0)
        window = frame[top : self.y + self.h + self.reach, left : self.x + self.w + self.reach]
        _, _, (x, y), _ = cv2.minMaxLoc(cv2.matchTemplate(window, self.template, cv2.TM_SQDIFF))
        self.x, self.y = left + x, top + y
        return self.x, self.y, self.w, self.h
